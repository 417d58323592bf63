"""How vectors are prepared for a learner. No rating is involved, and the axes play no part."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, pairwise

import numpy as np

from lexprobe.runtime.arrays import Floats
from lexprobe.runtime.threads import serial_libraries
from lexprobe.spaces.lengths import unit_length
from lexprobe.spaces.side_by_side import MOST_FEATURES
from lexprobe.study.learners import Scaling

Scaler = Callable[[Floats], Floats]

FEW_DIMENSIONS = 50
MIXED_UNITS = 30  # times the median spread; the first direction of an embedding has about 5
ROUNDING = 1e-6  # of float32, relative to a number's size


@dataclass(frozen=True, eq=False)
class _Scaled:
    """Some `columns` of the vectors, moved and multiplied by a factor or a square matrix."""

    columns: slice
    to_unit_length: bool
    mean: Floats
    axes: Floats | float

    def __call__(self, vectors: Floats) -> Floats:
        block = vectors[:, self.columns]
        moved = (unit_length(block) if self.to_unit_length else block) - self.mean
        return np.asarray(np.dot(moved, self.axes))


def input_scaler(
    vectors: Floats, blocks: tuple[int, ...] = (), scaling: Scaling = "auto", *, centre: bool = True
) -> Scaler:
    """Gives any space the same scale: over `vectors`, a mean of 0 and a variance of 1 in all.

    Each of the `blocks` gets an equal share. An encoder's cosines may all lie above 0.8, and
    word2vec's near 0.1, so that the first would otherwise hardly count in a combination.
    """
    if scaling == "raw":
        return np.asarray
    parts = []
    with serial_libraries():
        for start, stop in pairwise([0, *accumulate(blocks or vectors.shape[1:])]):
            block, ways = vectors[:, start:stop], [scaling]
            if scaling == "auto":
                ways = ["unit", "features"] if _may_be_features(block) else ["unit"]
            share = (len(ways) * max(len(blocks), 1)) ** -0.5
            for way in ways:
                rows = unit_length(block) if way == "unit" else block
                axes = share * (_inverse_spread(rows) if way == "unit" else _whitening(rows))
                parts.append(
                    _Scaled(slice(start, stop), way == "unit", rows.mean(0) * centre, axes)
                )
    return parts[0] if len(parts) == 1 else partial(_side_by_side, parts)


def _side_by_side(parts: list[_Scaled], vectors: Floats) -> Floats:
    return np.hstack([scale(vectors) for scale in parts])


def _may_be_features(vectors: Floats) -> bool:
    """Unit length suits embeddings, but destroys a few features, or many in different units."""
    if not FEW_DIMENSIONS <= vectors.shape[1] <= MOST_FEATURES:
        return bool(vectors.shape[1] < FEW_DIMENSIONS)
    spreads = np.linalg.svdvals(vectors - vectors.mean(axis=0))
    return bool(spreads[0] > MIXED_UNITS * np.median(spreads))


def _inverse_spread(units: Floats) -> float:
    spread = float(np.sqrt(units.var(axis=0).sum()))
    return 1 / spread if spread > ROUNDING else 0.0


def _whitening(vectors: Floats) -> Floats:
    """A matrix that evens out the spread of all directions, whatever the units of the columns.

    It leaves the differences that sampling alone would give (Marchenko and Pastur's bounds).
    Evening those out too would make all words equally far apart, as dimensions approach words.
    """
    n_words, dim = vectors.shape
    centred = vectors - vectors.mean(axis=0)
    deviations = centred.std(axis=0)
    varies = deviations > ROUNDING * np.abs(vectors).max(axis=0)
    if not varies.any():
        return np.zeros((dim, dim))
    rank = np.linalg.matrix_rank(centred[:, varies] / deviations[varies], rtol=10 * ROUNDING)
    _, spreads, axes = np.linalg.svd(centred * varies, full_matrices=False)
    spreads, axes = spreads[:rank], axes[:rank]
    chance = np.sqrt(rank / n_words)
    kept = np.minimum(spreads, spreads[-1] * (1 + chance) / (1 - chance))
    return np.asarray(axes.T * (kept / spreads) @ axes * np.sqrt(n_words) / np.linalg.norm(kept))


def random_axes(vectors: Floats, rng: np.random.Generator) -> Floats:
    """A matrix that turns `vectors` onto random axes, at most as many as there are words.

    Each axis is made from a random mixture of the words, so it turns along with them: the result
    is the same for any rotation of `vectors`. What lies outside their span is dropped.
    """
    mixtures = rng.normal(size=(len(vectors), min(vectors.shape)))
    with serial_libraries():
        left, spreads, right = np.linalg.svd(vectors.T @ mixtures, full_matrices=False)
        return np.asarray(left * (spreads > ROUNDING * spreads[0]) @ right)


def in_own_span(vectors: Floats) -> Floats:
    """Vectors with the same dot products, and no more dimensions than there are rows."""
    if vectors.shape[1] <= len(vectors):
        return vectors
    with serial_libraries():
        return np.ascontiguousarray(np.transpose(np.linalg.qr(vectors.T, mode="r")))
