"""Phrase similarity and verb disambiguation: rated pairs of phrases."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from lexprobe.compose.composer import Composer
from lexprobe.compose.mixtures import unit
from lexprobe.spaces.similarity import check_measure, paired
from lexprobe.spaces.space import Space
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.study.composition import STANDING
from lexprobe.tasks.items import Items
from lexprobe.tasks.kind import CORRELATION, Kind, Metric
from lexprobe.tasks.outcomes import ByMethod, Outcomes
from lexprobe.tasks.phrase_files import read_pairs
from lexprobe.tasks.phrase_rows import PhraseRows
from lexprobe.tasks.words import measure_for

if TYPE_CHECKING:
    from lexprobe.tasks.sample import Sample


def similarities(items: Items, composer: Composer, settings: BenchmarkSettings) -> Outcomes:
    space = composer.space
    measure = measure_for(space, settings)
    check_measure(space, measure)
    sides = [PhraseRows.of(items, space, column) for column in ("phrase", "other")]
    values = np.full(len(items), np.nan)
    for batch in sides[0].batches():
        vectors = np.array([side.composed(composer, batch, measure) for side in sides])
        known = ~np.isnan(vectors).any(axis=(0, 2))
        if known.any():
            first, second = (unit(vectors) if measure == "cosine" else vectors)[:, known]
            found = paired(first.astype(np.float32), second.astype(np.float32), measure)
            values[np.array(batch)[known]] = found
    return Outcomes.of(values)


def score(items: Items, space: Space, settings: BenchmarkSettings, *, threads: int) -> ByMethod:
    return {
        name: similarities(items, Composer(space, model), settings)
        for name, model in STANDING.items()
    }


def metrics(sample: "Sample") -> Iterator[Metric]:
    """An item's ratings are resampled together."""
    from lexprobe.probe.bootstrap import Resamples

    ratings = [sample.items.columns["ratings"][row] for row in sample.rows.tolist()]
    rated = np.repeat(np.arange(len(ratings)), [len(own) for own in ratings])
    single = np.array([rating for own in ratings for rating in own], np.float64)
    resamples = Resamples(sample.resamples.counts[rated])
    rho = resamples.spearman(sample.values[rated, None], single[:, None], threads=1)[0]
    yield Metric("spearman", rho, 0, CORRELATION)
    means = [np.mean(sorted(own)) for own in ratings]
    yield Metric("spearman_means", sample.spearman(sample.values, means), 0, CORRELATION)


PHRASES = Kind(
    read_pairs,
    score,
    metrics,
    description="For rated pairs of phrases, the similarity of the two composed vectors was "
    "correlated with every single rating (spearman) and with the items' mean ratings "
    "(spearman_means). A landmark verb was composed with the same subject and object as the verb "
    "that it was compared with.",
)
