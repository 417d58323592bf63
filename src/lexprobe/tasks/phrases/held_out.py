"""How near a composed vector comes to the one that the corpus gives the whole phrase."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from lexprobe.compose.mixtures import unit_or_nan
from lexprobe.compose.phrases.composer import Composer
from lexprobe.compose.phrases.observed import Observed
from lexprobe.runtime.arrays import Floats
from lexprobe.runtime.threads import serial_libraries
from lexprobe.tasks.benchmarks.kind import CORRELATION, Kind, Metric, Trial
from lexprobe.tasks.benchmarks.outcomes import Outcomes
from lexprobe.tasks.phrases.draws import draw_held_out
from lexprobe.tasks.phrases.rows import NEIGHBOURHOOD, PhraseRows

if TYPE_CHECKING:
    from lexprobe.tasks.benchmarks.sample import Sample

TOP = 10


def ranks(trial: Trial, composer: Composer, observed: Observed) -> Outcomes:
    """For each phrase: its observed vector's rank, the number of candidates, and its cosine.

    The candidates are the words, but for the phrase's own, and all the held-out phrases. Tied
    candidates share their ranks.
    """
    items, phrases = trial.items, PhraseRows.of(trial)
    targets = np.full((len(items), composer.space.dim), np.nan)
    for item, (phrase_type, rows) in enumerate(zip(phrases.types, phrases.rows, strict=True)):
        seen = observed[phrase_type.name]
        if rows is not None and rows in seen.places:
            targets[item] = unit_or_nan(seen.vectors[seen.places[rows]])
    values = np.empty((len(items), 3))
    for batch in phrases.batches(NEIGHBOURHOOD):
        vectors = unit_or_nan(phrases.composed(composer, batch))
        with serial_libraries():
            to_phrases = (vectors @ targets.T).round(12)
        own = to_phrases[np.arange(len(batch)), batch][:, None]
        cosines = np.hstack([to_phrases, phrases.cosines_to_words(vectors, batch)])
        rank = np.sum(cosines > own, axis=1) + (np.sum(cosines == own, axis=1) + 1) / 2
        values[batch] = np.column_stack([rank, np.sum(~np.isnan(cosines), axis=1), own])
    return Outcomes.of(values)


def metrics(sample: Sample) -> Iterator[Metric]:
    rank, n_candidates, cosine = sample.values.T
    n = float(np.median(n_candidates)) if len(rank) else np.nan
    harmonic = np.sum(1 / np.arange(1, np.nan_to_num(n) + 1))
    yield Metric("reciprocal_rank", sample.mean(1 / rank), float(harmonic / n))
    yield Metric("median_rank", _median(sample, rank), (n + 1) / 2, (1, np.inf))
    yield Metric(f"top_{TOP}", sample.mean(rank <= TOP), float(np.minimum(TOP / n, 1)))
    yield Metric("cosine", sample.mean(cosine), np.nan, CORRELATION)


def _median(sample: Sample, values: Floats) -> Floats:
    if not len(values):
        return sample.mean(values)
    order = np.argsort(values)
    so_far = np.cumsum(sample.resamples.counts[order], axis=0, dtype=np.int64)
    lower, upper = 2 * so_far >= so_far[-1], 2 * so_far > so_far[-1]
    return np.asarray((values[order][lower.argmax(0)] + values[order][upper.argmax(0)]) / 2)


HELD_OUT = Kind(
    draw_held_out,
    lambda _: {},  # every method needs the observed vectors, which `score_composed` has
    metrics,
    description="For phrases that were held out of all fitting, the vector observed in the corpus "
    "was ranked by its cosine to the composed one, among the words and the other held-out "
    "phrases. Phrases with the same adjective, modifier or verb were resampled together.",
)
