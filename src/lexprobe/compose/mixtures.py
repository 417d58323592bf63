"""Mitchell and Lapata's (2010) mixtures of word vectors.

`words` has the shape (..., n_words, dim), and a composed vector (..., dim), in float64.
"""

import numpy as np
from numpy.typing import ArrayLike

from lexprobe.runtime.arrays import Floats


def unit_or_nan(vectors: ArrayLike) -> Floats:
    """Each vector at length 1. One of zeros has no direction, and becomes NaN."""
    values = np.asarray(vectors, np.float64)
    # Without BLAS, which shares a long row among its threads: slowly, and with other rounding.
    lengths = np.sqrt(np.einsum("...i,...i->...", values, values))
    with np.errstate(invalid="ignore"):
        scaled: Floats = values / lengths[..., None]
    return scaled


def additive(words: ArrayLike) -> Floats:
    return np.sum(np.asarray(words), axis=-2, dtype=np.float64)


def weighted_additive(words: ArrayLike, weights: ArrayLike) -> Floats:
    """`weights` has one number for each word."""
    return additive(np.asarray(words) * np.asarray(weights, np.float64)[..., None])


def frequency_weights(shares: Floats, smoothing: float = 1e-3) -> Floats:
    """Smooth inverse frequency (Arora et al., 2017): near 0 for `the`, near 1 for a rare word.

    A word whose share of all tokens is `smoothing` has half the weight.
    """
    return smoothing / (smoothing + shares)


def multiplicative(words: ArrayLike) -> Floats:
    """The product, dimension by dimension. Two negative values give a positive one."""
    return np.prod(np.asarray(words), axis=-2, dtype=np.float64)


def fit_weights(words: ArrayLike, observed: ArrayLike) -> Floats:
    """The weights, one for each position, whose sums come nearest to `observed` in squared error.

    `words` is (n_phrases, n_words, dim) and `observed` is (n_phrases, dim).
    """
    parts, targets = np.asarray(words, np.float64), np.asarray(observed)
    gram = np.einsum("pid,pjd->ij", parts, parts)
    weights: Floats = np.linalg.lstsq(gram, np.einsum("pid,pd->i", parts, targets))[0]
    return weights
