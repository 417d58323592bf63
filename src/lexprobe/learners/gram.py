"""Kernels, the models that are made of them, and the penalties that suit them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lexprobe.runtime.arrays import Floats

MAX_BIAS = 0.02


@dataclass(frozen=True)
class Kernel:
    """`gram(a, b)[i, j]` is the similarity of vectors `a[i]` and `b[j]`, about 1 for equal ones.

    Where it is the dot product of a few `features` of each vector, giving them saves time.
    """

    gram: Callable[[Floats, Floats], Floats]
    features: Callable[[Floats], Floats] | None = None

    def towards(self, support: Floats, vectors: Floats) -> Floats:
        return self.gram(vectors, support)


@dataclass(frozen=True, eq=False)
class Expansion:
    """A fitted model: the intercepts, plus `features(vectors) @ weights` for each of `terms`."""

    terms: list[tuple[Callable[[Floats], Floats], Floats]]
    intercepts: Floats

    def __call__(self, vectors: Floats) -> Floats:
        start = np.tile(self.intercepts, (len(vectors), 1))
        return sum((features(vectors) @ weights for features, weights in self.terms), start)


def similarity_spread(gram: Floats) -> float:
    """The root mean square similarity of two different words, once the mean vector is removed."""
    centred = gram - gram.mean(axis=0) - gram.mean(axis=1, keepdims=True) + gram.mean()
    np.fill_diagonal(centred, 0)
    return float(np.sqrt(np.square(centred).mean()))


def unbiased_penalties(penalties: tuple[float, ...], spread: float, n_words: int) -> list[float]:
    """The penalties that keep the correlation on unrelated ratings within MAX_BIAS of zero.

    The training mean moves against a held-out word by 1/n of its rating. Under a large penalty
    the rest of a prediction varies by `spread` √n / penalty, so the correlation tends to
    -penalty / (`spread` n^1.5). No rating enters this bound.
    """
    limit = max(MAX_BIAS * spread * n_words**1.5, min(penalties))
    return sorted({penalty for penalty in penalties if penalty <= limit})
