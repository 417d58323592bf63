"""Benchmarks of sentence pairs: how related they are, what one entails, and paraphrases.

An item's outcome is its prediction and the share of its words that have vectors.
"""

import math
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from lexprobe.study.composition import AdditiveSettings, MultiplicativeSettings
from lexprobe.tasks.benchmarks.kind import Kind, Metric, Trial
from lexprobe.tasks.benchmarks.outcomes import ByMethod
from lexprobe.tasks.sentences.files import read_pairs

if TYPE_CHECKING:
    from lexprobe.tasks.benchmarks.sample import Sample


def score(trial: Trial) -> ByMethod:
    # SciPy's optimiser is slow to import, and neither reading nor the metrics need it.
    from lexprobe.tasks.sentences.mixtures import score_mixture
    from lexprobe.tasks.sentences.pairs import Pairs

    pairs = Pairs(trial)
    return {
        **score_mixture(pairs, "additive", AdditiveSettings()),
        **score_mixture(pairs, "multiplicative", MultiplicativeSettings()),
        **pairs.score("overlap", lambda _: pairs.overlap),
        **({"majority": pairs.majority()} if pairs.has_labels else {}),
    }


def _known_words(sample: Sample) -> Metric:
    return Metric("known_words", sample.mean(sample.values[:, 1]), math.nan)


def _relatedness(sample: Sample) -> Iterator[Metric]:
    predicted, gold = sample.values[:, 0], sample.column("gold")
    yield sample.pearson(predicted, gold)
    yield sample.spearman(predicted, gold)
    yield _known_words(sample)


def _accuracy(sample: Sample) -> Metric:
    """Chance is the best that a guess can do without reading: the commonest label's share."""
    gold = sample.column("gold").astype(np.int64)
    chance = np.bincount(gold).max() / len(gold) if len(gold) else math.nan
    return Metric("accuracy", sample.mean(sample.values[:, 0] == gold), chance)


def _entailment(sample: Sample) -> Iterator[Metric]:
    yield _accuracy(sample)
    yield _known_words(sample)


def _paraphrase(sample: Sample) -> Iterator[Metric]:
    yield _accuracy(sample)
    is_true = sample.column("gold") == 1
    share = sample.mean(is_true)[0]
    yield Metric("f1", sample.f1(sample.values[:, 0] == 1, is_true), 2 * share / (1 + share))
    yield _known_words(sample)


_LEARNT = (
    "`+features` adds the product and difference of the sentences' vectors, their difference in "
    "length, and whether they hold the same numbers. Scaling and penalties come from the training "
    "pairs alone. A word without a vector counts as equal to itself and unrelated to all others."
)

RELATEDNESS = Kind(
    partial(read_pairs, "relatedness"),
    score,
    _relatedness,
    "The similarity of two sentences' composed vectors is correlated with their rated relatedness, "
    f"as is the prediction of ridge regression where a model gives several numbers. {_LEARNT}",
)
ENTAILMENT = Kind(
    partial(read_pairs, "entailment"),
    score,
    _entailment,
    "Logistic regression tells from the similarity of two composed sentences whether the first "
    f"entails the second, contradicts it, or neither. {_LEARNT}",
)
PARAPHRASE = Kind(
    partial(read_pairs, "paraphrase"),
    score,
    _paraphrase,
    "Logistic regression tells from the similarity of two composed sentences whether they are "
    f"paraphrases. {_LEARNT}",
)
