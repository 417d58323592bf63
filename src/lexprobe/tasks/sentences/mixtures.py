"""Sentences as sums and products of their words' vectors."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from lexprobe.compose.mixtures import (
    frequency_weights,
    multiplicative,
    unit_or_nan,
    weighted_additive,
)
from lexprobe.runtime.arrays import Float32s, Floats, Ints
from lexprobe.spaces.similarity import check_measure, paired
from lexprobe.spaces.space import Space
from lexprobe.spaces.sparse_vectors import SparseVectors
from lexprobe.study.composition import AdditiveSettings, MultiplicativeSettings, WeightedSettings
from lexprobe.study.reductions import Measure
from lexprobe.tasks.scoring.outcomes import ByMethod
from lexprobe.tasks.scoring.similarities import measure_for
from lexprobe.tasks.sentences.learner import Features
from lexprobe.tasks.sentences.pairs import FEWEST_TO_TRAIN, Pairs

Mixture = AdditiveSettings | WeightedSettings | MultiplicativeSettings

SMOOTHINGS = (1.0, 1e-1, 1e-2, 1e-3, 1e-4)
MAX_CONTRASTED_DIM = 1024
_PAIRS_TO_CHOOSE_ON = 1000
_VALUES_AT_ONCE, _PAIR_VALUES_AT_ONCE = 1 << 18, 1 << 20
_AXES = np.eye(2, dtype=np.float32)


def score_mixture(pairs: Pairs, name: str, mixture: Mixture) -> ByMethod:
    space, is_weighted = pairs.space, isinstance(mixture, WeightedSettings)

    def model(train: Ints) -> tuple[Features, Features]:
        weights = None
        if isinstance(mixture, AdditiveSettings):
            weights = _inverse_lengths(pairs) if mixture.normalise else np.ones(len(space.words))
        elif is_weighted:
            weights = _fitted_weights(pairs, train)
        if isinstance(space.vectors, SparseVectors) or space.dim > MAX_CONTRASTED_DIM:
            own = _similarities(pairs, np.arange(len(pairs)), weights)
            return Features.of(own), Features.of(np.empty((len(pairs), 0)))
        composed = compose(space, pairs.rows, weights)
        both = composed[pairs.first], composed[pairs.second]
        return Features.of(_compared(pairs, *both)), Features.contrasts(*map(np.nan_to_num, both))

    return pairs.score(name, model, is_fitted=is_weighted)


def _similarities(pairs: Pairs, chosen: Ints, weights: Floats | None) -> Floats:
    """Of the chosen pairs, a few at a time, since the vectors may be wide."""
    space, found = pairs.space, np.empty(len(chosen))
    order = np.argsort(pairs.first[chosen], kind="stable")  # so a block composes fewer sentences
    for block in np.array_split(order, len(chosen) * space.dim // _PAIR_VALUES_AT_ONCE + 1):
        both = np.append(pairs.first[chosen[block]], pairs.second[chosen[block]])
        texts, places = np.unique(both, return_inverse=True)
        sentences, (first, second) = [pairs.rows[text] for text in texts], places.reshape(2, -1)
        if isinstance(space.vectors, SparseVectors):
            # These load Numba, which a dense space does without.
            from lexprobe.compose.sparse_mixtures import compose_sparse
            from lexprobe.spaces.sparse_similarity import of_pairs

            sparse = compose_sparse(space.vectors, sentences, weights)
            found[block] = of_pairs(sparse, first, sparse, second, _measure(pairs))
        else:
            dense = compose(space, sentences, weights)
            found[block] = _compared(pairs, dense[first], dense[second])
    return np.where(np.isnan(found), _disjoint(pairs), found)


def _compared(pairs: Pairs, first: Floats, second: Floats) -> Floats:
    found, both = np.full(len(first), _disjoint(pairs)), ~np.isnan(first[:, 0] + second[:, 0])
    sides = first[both].astype(np.float32), second[both].astype(np.float32)
    found[both] = paired(*sides, _measure(pairs))
    return found


def _disjoint(pairs: Pairs) -> float:
    """The similarity of vectors that share nothing, as a product that is all zeros does."""
    return float(paired(_AXES[:1], _AXES[1:], _measure(pairs))[0])


def _measure(pairs: Pairs) -> Measure:
    check_measure(pairs.space, measure := measure_for(pairs.space, pairs.settings))
    return measure


def compose(space: Space, sentences: Sequence[list[int]], weights: Floats | None) -> Floats:
    """Each sentence's sum with a weight for each row of a dense space, or with None its product.

    The vectors have length 1. One without words, or all zeros, is NaN.
    """
    composed = np.zeros((len(sentences), space.dim))
    filled = [at for at, rows in enumerate(sentences) if rows]

    def length(at: int) -> int:
        return len(sentences[at])

    for n_words, group in groupby(sorted(filled, key=length), length):
        same = np.array(list(group))
        for block in np.array_split(same, len(same) * n_words * space.dim // _VALUES_AT_ONCE + 1):
            rows = np.array([sentences[at] for at in block], np.int64).reshape(-1, n_words)
            words = space.vectors[rows]
            composed[block] = (
                _product(words) if weights is None else weighted_additive(words, weights[rows])
            )
    return unit_or_nan(composed)


def _product(words: Float32s) -> Floats:
    """Along the last axis but one. A few words at a time, or a long sentence would underflow."""
    product = np.ones(words.shape[:-2] + words.shape[-1:])
    for start in range(0, words.shape[-2], 4):
        product = unit_or_nan(product * multiplicative(words[..., start : start + 4, :]))
    return product


def _inverse_lengths(pairs: Pairs) -> Floats:
    weights = np.ones(len(pairs.space.words))
    for row in {row for rows in pairs.rows for row in rows}:
        weights[row] /= np.sqrt(np.square(pairs.space.take([row]), dtype=np.float64).sum())
    return weights


def _fitted_weights(pairs: Pairs, train: Ints) -> Floats:
    """a / (a + the word's share of all tokens), with the `a` that serves the training pairs best.

    A space without counts gets those of the training sentences.
    """
    counts = pairs.space.counts
    if counts is None:
        texts = np.union1d(pairs.first[train], pairs.second[train])
        rows = np.array([row for text in texts for row in pairs.rows[text]], np.int64)
        counts = np.bincount(rows, minlength=len(pairs.space.words))
    shares = counts / max(1, counts.sum())
    chosen = np.random.default_rng(pairs.settings.seed).permutation(train)[:_PAIRS_TO_CHOOSE_ON]

    def fit(weights: Floats) -> float:
        found = _similarities(pairs, chosen, weights)
        return _explained(found, pairs.gold(chosen), labels=pairs.has_labels)

    return max((frequency_weights(shares, smoothing) for smoothing in SMOOTHINGS), key=fit)


def _explained(values: Floats, gold: Floats, *, labels: bool) -> float:
    """The share of the values' variance that lies between the labels, or along the ratings."""
    if len(values) < FEWEST_TO_TRAIN or not values.std() or not gold.std():
        return 0
    scores = (values - values.mean()) / values.std()
    if labels:
        return sum(scores[gold == g].mean() ** 2 * np.mean(gold == g) for g in np.unique(gold))
    return float(np.mean(scores * gold) / gold.std()) ** 2
