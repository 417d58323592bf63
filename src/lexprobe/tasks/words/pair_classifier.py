"""A ridge classifier of pairs of words, cross-validated by word.

A pair's features are the second word's unit vector, the product of the two unit vectors, and their
similarity and its square. They are standardised on the training pairs, and the penalty is their
number. Every fit follows from sums of products over the pairs of each fold.
"""

import numpy as np

from lexprobe.runtime.arrays import Bools, Float32s, Floats, Ints
from lexprobe.runtime.threads import serial_libraries
from lexprobe.spaces.similarity import similarity_matrix
from lexprobe.spaces.space import Space

N_FOLDS = 10
MAX_DIM = 512
_PAIRS_AT_ONCE = 4096


def coordinates(space: Space, rows: Ints, seed: int) -> Float32s:
    """The rows at unit length, on the principal axes of `MAX_DIM` of them.

    Products and standardising go axis by axis, and these axes turn with the space.
    """
    chosen = np.sort(np.random.default_rng(seed).permutation(len(rows))[:MAX_DIM])
    cosines = similarity_matrix(space, rows[chosen], rows, "cosine")
    with serial_libraries():
        values, axes = np.linalg.eigh(cosines[:, chosen])
        kept = values > 1e-4 * values[-1]
        return np.asarray(cosines.T @ (axes[:, kept] / np.sqrt(values[kept])), np.float32)


def classify_held_out(
    vectors: Float32s, pairs: Ints, similarities: Floats, labels: Ints, folds: Ints, seed: int
) -> Floats:
    """Each pair's label from all features, and from the second word's alone: (2, pairs).

    `pairs` are (pairs, 2) rows of `vectors`, and `folds` has each row's fold. A pair is predicted
    from those with no word in either of its folds, since even random vectors let a classifier
    learn by heart that `animal` is a hypernym. NaN if there are none.
    """
    dim, pair_folds = vectors.shape[1], np.sort(folds[pairs])
    classes = np.random.default_rng(seed).permutation(np.unique(labels))  # for ties
    alike = np.column_stack([similarities, similarities**2]).astype(np.float32)

    def features(rows: Ints) -> Float32s:
        first, second = vectors[pairs[rows, 0]], vectors[pairs[rows, 1]]
        return np.hstack([np.ones((len(rows), 1), np.float32), second, first * second, alike[rows]])

    width = 2 * dim + 3

    def products(chosen: Bools) -> Floats:
        sums = np.zeros((width + len(classes),) * 2)
        for rows in _in_parts(chosen):
            terms = np.hstack([features(rows), labels[rows, None] == classes])
            sums += terms.T @ terms
        return sums

    predictions = np.full((2, len(pairs)), np.nan)
    cells = [(*cell, (pair_folds == cell).all(axis=1)) for cell in np.unique(pair_folds, axis=0)]
    with serial_libraries():
        whole, *with_fold = np.zeros((1 + N_FOLDS, width + len(classes), width + len(classes)))
        for low, high, chosen in cells:
            own = products(chosen)
            for sums in whole, *(with_fold[fold] for fold in {low, high}):
                sums += own
        for low, high, chosen in cells:
            sums = whole - with_fold[low]
            if low != high:
                sums -= with_fold[high] - products(chosen)
            if not sums[0, 0]:
                continue
            fits = [_ridge(sums, n_used, width) for n_used in (width, 1 + dim)]
            for rows in _in_parts(chosen):
                tested = features(rows).astype(np.float64)
                for own, weights in zip(predictions, fits, strict=True):
                    own[rows] = classes[np.argmax(tested[:, : len(weights)] @ weights, axis=1)]
    return predictions


def _in_parts(chosen: Bools) -> list[Ints]:
    rows = np.flatnonzero(chosen)
    return [rows[start : start + _PAIRS_AT_ONCE] for start in range(0, len(rows), _PAIRS_AT_ONCE)]


def _ridge(sums: Floats, n_used: int, width: int) -> Floats:
    """Weights, (n_used, classes), of the constant and the features that follow it."""
    n, x, y = sums[0, 0], slice(1, n_used), slice(width, None)
    x_means, y_means = sums[0, x] / n, sums[0, y] / n
    scatter = sums[x, x] - n * np.outer(x_means, x_means)
    cross = sums[x, y] - n * np.outer(x_means, y_means)
    varies = np.diag(scatter) > 1e-5 * np.diag(sums[x, x])  # by more than rounding
    scatter = scatter[np.ix_(varies, varies)]
    scatter[np.diag_indices_from(scatter)] *= 1 + (n_used - 1) / n
    weights = np.zeros_like(cross)
    weights[varies] = np.linalg.solve(scatter, cross[varies])
    return np.vstack([y_means - x_means @ weights, weights])
