"""Sentences as sums and products of their words' vectors."""

from collections.abc import Sequence

import numpy as np

from lexprobe.compose.mixtures import (
    frequency_weights,
    multiplicative,
    unit_or_nan,
    weighted_additive,
)
from lexprobe.runtime.arrays import Float32s, Floats, Ints
from lexprobe.spaces.similarity import paired, sparse_pairs
from lexprobe.spaces.space import Space
from lexprobe.study.composition import AdditiveSettings, MultiplicativeSettings, WeightedSettings
from lexprobe.tasks.benchmarks.outcomes import ByMethod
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
    every = np.arange(len(pairs))

    def model(train: Ints) -> tuple[Features, Features]:
        weights = None
        if isinstance(mixture, AdditiveSettings):
            weights = 1 / pairs.word_lengths if mixture.normalise else np.ones(len(space.words))
        elif is_weighted:
            weights = _fitted_weights(pairs, train)
        if space.matrix.is_sparse or space.dim > MAX_CONTRASTED_DIM:
            own = _similarities(pairs, every, weights)
            return Features.of(own), Features.of(np.empty((len(pairs), 0)))
        composed, lengths = compose(space, pairs.rows, weights)
        both = composed[pairs.first], composed[pairs.second]
        own = _of_whole_sentences(pairs, every, _compared(pairs, *both), lengths, weights)
        return Features.of(own), Features.contrasts(*map(np.nan_to_num, both))

    return pairs.score(name, model, is_fitted=is_weighted)


def _similarities(pairs: Pairs, chosen: Ints, weights: Floats | None) -> Floats:
    """Of the chosen pairs, a few at a time, since the vectors may be wide."""
    space, found, lengths = pairs.space, np.empty(len(chosen)), np.zeros(len(pairs.texts))
    order = np.argsort(pairs.first[chosen], kind="stable")  # so a block composes fewer sentences
    for block in np.array_split(order, len(chosen) * space.dim // _PAIR_VALUES_AT_ONCE + 1):
        both = np.append(pairs.first[chosen[block]], pairs.second[chosen[block]])
        texts, places = np.unique(both, return_inverse=True)
        sentences, (first, second) = [pairs.rows[text] for text in texts], places.reshape(2, -1)
        if (matrix := space.matrix).is_sparse:
            # This loads Numba, which a dense space does without.
            from lexprobe.compose.sentences.sparse_mixtures import compose_sparse

            sparse, lengths[texts] = compose_sparse(matrix, sentences, weights)
            found[block] = sparse_pairs(sparse, first, sparse, second, pairs.trial.measure)
        else:
            dense, lengths[texts] = compose(space, sentences, weights)
            found[block] = _compared(pairs, dense[first], dense[second])
    found = np.where(np.isnan(found), _disjoint(pairs), found)
    return _of_whole_sentences(pairs, chosen, found, lengths, weights)


def _of_whole_sentences(
    pairs: Pairs, chosen: Ints, found: Floats, lengths: Floats, weights: Floats | None
) -> Floats:
    """The similarities `found`, with the unknown words. `lengths` are those of the texts' sums.

    An unknown word is as long as the other terms of its sum, by their root mean square. The
    length of a product says nothing, so there each word counts as 1.
    """
    sizes = pairs.n_known.astype(np.float64)
    if weights is not None:
        squares = np.square(weights * pairs.word_lengths)
        sizes *= lengths**2 / [squares[rows].sum() or 1 for rows in pairs.rows]
    # Each measure on the cosine's scale, from 0 for disjoint vectors to 1 for equal ones.
    if pairs.trial.measure == "euclidean":
        cosines = pairs.with_unknown_words(1 - found**2 / 2, sizes, chosen)
        return -np.sqrt(np.maximum(2 - 2 * cosines, 0))
    low, high = _disjoint(pairs), float(paired(_AXES, _AXES, pairs.trial.measure)[0])
    return low + (high - low) * pairs.with_unknown_words(
        (found - low) / (high - low), sizes, chosen
    )


def _compared(pairs: Pairs, first: Floats, second: Floats) -> Floats:
    found, both = np.full(len(first), _disjoint(pairs)), ~np.isnan(first[:, 0] + second[:, 0])
    sides = first[both].astype(np.float32), second[both].astype(np.float32)
    found[both] = paired(*sides, pairs.trial.measure)
    return found


def _disjoint(pairs: Pairs) -> float:
    """The similarity of vectors that share nothing, as a product that is all zeros does."""
    return float(paired(_AXES[:1], _AXES[1:], pairs.trial.measure)[0])


def compose(
    space: Space, sentences: Sequence[list[int]], weights: Floats | None
) -> tuple[Floats, Floats]:
    """Each sentence's sum with a weight for each row of a dense space, or with None its product.

    Returns the vectors at length 1, and the sums' own lengths. A vector of zeros becomes NaN.
    """
    composed = np.zeros((len(sentences), space.dim))
    lengths = np.array([len(rows) for rows in sentences], np.int64)
    for n_words in np.unique(lengths[lengths > 0]).tolist():
        same = np.flatnonzero(lengths == n_words)
        for block in np.array_split(same, len(same) * n_words * space.dim // _VALUES_AT_ONCE + 1):
            rows = np.array([sentences[at] for at in block.tolist()], np.int64).reshape(-1, n_words)
            words = space.vectors[rows]
            composed[block] = (
                _product(words) if weights is None else weighted_additive(words, weights[rows])
            )
    return unit_or_nan(composed), np.linalg.norm(composed, axis=1)


def _product(words: Float32s) -> Floats:
    """Along the last axis but one. A few words at a time, or a long sentence would underflow."""
    product = np.ones(words.shape[:-2] + words.shape[-1:])
    for start in range(0, words.shape[-2], 4):
        product = unit_or_nan(product * multiplicative(words[..., start : start + 4, :]))
    return product


def _fitted_weights(pairs: Pairs, train: Ints) -> Floats:
    """a / (a + the word's share of all tokens), with the `a` that serves the training pairs best.

    A space without counts gets those of the training sentences.
    """
    counts = pairs.space.counts
    if counts is None:
        texts = np.union1d(pairs.first[train], pairs.second[train])
        rows = np.array([row for text in texts for row in pairs.rows[text]], np.int64)
        counts = np.bincount(rows, minlength=len(pairs.space.words))
    shares = counts / max(1, int(counts.sum()))
    chosen = np.random.default_rng(pairs.seed).permutation(train)[:_PAIRS_TO_CHOOSE_ON]

    def fit(weights: Floats) -> float:
        found = _similarities(pairs, chosen, weights)
        return _explained(found, pairs.gold[chosen], labels=pairs.has_labels)

    return max((frequency_weights(shares, smoothing) for smoothing in SMOOTHINGS), key=fit)


def _explained(values: Floats, gold: Floats, *, labels: bool) -> float:
    """The share of the values' variance that lies between the labels, or along the ratings."""
    if len(values) < FEWEST_TO_TRAIN or not values.std() or not gold.std():
        return 0
    scores = (values - values.mean()) / values.std()
    if labels:
        return sum(scores[gold == g].mean() ** 2 * np.mean(gold == g) for g in np.unique(gold))
    return float(np.mean(scores * gold) / gold.std()) ** 2
