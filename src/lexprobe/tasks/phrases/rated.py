"""Phrase similarity and verb disambiguation: rated pairs of phrases."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from lexprobe.compose.mixtures import unit_or_nan
from lexprobe.compose.phrases.composer import Composer
from lexprobe.runtime.arrays import Floats, Ints
from lexprobe.spaces.similarity import paired
from lexprobe.tasks.benchmarks.items import mean_ratings
from lexprobe.tasks.benchmarks.kind import CORRELATION, Kind, Metric, Trial
from lexprobe.tasks.benchmarks.outcomes import Outcomes
from lexprobe.tasks.phrases.files import read_pairs
from lexprobe.tasks.phrases.rows import PhraseRows, score_standing

if TYPE_CHECKING:
    from lexprobe.tasks.benchmarks.sample import Sample


def phrase_similarities(trial: Trial, composer: Composer) -> Outcomes:
    items, measure = trial.items, trial.measure
    sides = [PhraseRows.of(trial, column) for column in ("phrase", "other")]
    values = np.full(len(items), np.nan)
    for batch in sides[0].batches():
        vectors = np.array([side.composed(composer, batch, measure) for side in sides])
        known = ~np.isnan(vectors).any(axis=(0, 2))
        if known.any():
            first, second = (unit_or_nan(vectors) if measure == "cosine" else vectors)[:, known]
            found = paired(first.astype(np.float32), second.astype(np.float32), measure)
            values[np.array(batch)[known]] = found
    return Outcomes.of(values)


def metrics(sample: Sample) -> Iterator[Metric]:
    """Types of phrase are best kept apart: a model may put each on a scale of its own."""
    ratings = [sample.items.columns["ratings"][row] for row in sample.rows.tolist()]
    if len(sample.items.subset_rows) > 1:
        yield Metric("spearman_within_types", _within_types(sample, ratings), 0, CORRELATION)
    every = np.arange(len(ratings))
    yield Metric("spearman", _with_single_ratings(sample, ratings, every), 0, CORRELATION)
    yield sample.spearman(sample.values, mean_ratings(ratings), "spearman_means")


def _with_single_ratings(sample: Sample, ratings: list[list[float]], chosen: Ints) -> Floats:
    """ρ on the sample's items `chosen`. An item's ratings are resampled together."""
    from lexprobe.stats.bootstrap import Resamples

    rated = np.repeat(chosen, [len(ratings[item]) for item in chosen])
    single = np.array([rating for item in chosen for rating in ratings[item]], np.float64)
    resamples = Resamples(sample.resamples.counts[rated])
    rho: Floats = resamples.spearman(sample.values[rated, None], single[:, None], threads=1)[0]
    return rho


def _within_types(sample: Sample, ratings: list[list[float]]) -> Floats:
    """The mean of each type's ρ, weighted by its items. A type whose ρ is undefined is left out."""
    from lexprobe.stats.bootstrap import ratio

    types = sample.column("type")
    total, weight = np.zeros((2, sample.resamples.n_draws))
    for name in np.unique(types):
        chosen = np.flatnonzero(types == name)
        rho = _with_single_ratings(sample, ratings, chosen)
        total += len(chosen) * np.nan_to_num(rho)
        weight += len(chosen) * ~np.isnan(rho)
    return ratio(total, weight)


PHRASES = Kind(
    read_pairs,
    partial(score_standing, phrase_similarities),
    metrics,
    description="For rated pairs of phrases, the similarity of the two composed vectors was "
    "correlated with every single rating (spearman) and with the items' mean ratings "
    "(spearman_means). Over several types of phrase, the main score is the mean of their "
    "spearman (spearman_within_types). A landmark verb was composed with the same subject and "
    "object as the verb that it was compared with.",
)
