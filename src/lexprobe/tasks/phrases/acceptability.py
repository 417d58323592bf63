"""Whether a phrase makes sense, from three properties of its vector (Vecchi et al., 2011)."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from lexprobe.compose.mixtures import unit_or_nan
from lexprobe.compose.phrases.composer import Composer
from lexprobe.runtime.arrays import Floats
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.tasks.benchmarks.items import Items
from lexprobe.tasks.benchmarks.kind import Kind, Metric, Trial
from lexprobe.tasks.benchmarks.outcomes import Outcomes
from lexprobe.tasks.phrases.draws import draw_attested
from lexprobe.tasks.phrases.files import read_judged
from lexprobe.tasks.phrases.rows import NEIGHBOURHOOD, PhraseRows, score_standing

if TYPE_CHECKING:
    from lexprobe.tasks.benchmarks.sample import Sample

MEASURES = ("cosine", "length", "density")
N_NEIGHBOURS = 10


def read(files: list[Path], settings: BenchmarkSettings) -> Items:
    return (draw_attested if settings.corpus else read_judged)(files[0], settings)


def measures(trial: Trial, composer: Composer) -> Outcomes:
    """Each phrase's cosine to its head, its length, and the mean cosine of its neighbours."""
    phrases = PhraseRows.of(trial)
    values = np.empty((len(trial.items), len(MEASURES)))
    for batch in phrases.batches(NEIGHBOURHOOD):
        vectors = phrases.composed(composer, batch)
        heads = phrases.composed(Composer(composer.space, None), batch)
        cosines = np.einsum("ij,ij->i", unit_or_nan(vectors), unit_or_nan(heads))
        lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
        density = _mean_of_highest(phrases.cosines_to_words(unit_or_nan(vectors), batch))
        # Rounded, so that the cosines of a vector with itself tie.
        values[batch] = np.column_stack([cosines.round(12), lengths, density.round(12)])
    return Outcomes.of(values)


def _mean_of_highest(cosines: Floats) -> Floats:
    n = min(N_NEIGHBOURS, cosines.shape[1])
    highest = -np.sort(np.partition(-cosines, n - 1, axis=1)[:, :n], axis=1)  # NaN comes last
    with np.errstate(invalid="ignore"):
        return np.asarray(np.nansum(highest, axis=1) / np.sum(~np.isnan(highest), axis=1))


def metrics(sample: Sample) -> Iterator[Metric]:
    """The area under the ROC curve if the judgements take two values, and otherwise ρ."""
    levels, gold = set(sample.items.columns["gold"]), sample.column("gold")
    for name, values in zip(MEASURES, sample.values.T, strict=True):
        if len(levels) == 2:
            yield Metric(f"auc_{name}", sample.auc(values, gold == max(levels)), 0.5)
        else:
            yield sample.spearman(values, gold, f"spearman_{name}")


ACCEPTABILITY = Kind(
    read,
    partial(score_standing, measures),
    metrics,
    description="Acceptability was predicted by a composed vector's cosine to its head noun, its "
    f"length, and its mean cosine to its {N_NEIGHBOURS} nearest words (Vecchi et al., 2011). That "
    "study's items are not available. Where items were drawn from a corpus, they are attested "
    "adjective-noun pairs and unattested pairs of the same words; an unattested pair need not be "
    "deviant.",
    references=(
        "Vecchi, E. M., Baroni, M., & Zamparelli, R. (2011). (Linear) maps of the impossible: "
        "Capturing semantic anomalies in distributional space. Proceedings of the Workshop on "
        "Distributional Semantics and Compositionality, 1–9.",
    ),
    searches_vocabulary=True,
)
