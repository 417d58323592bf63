"""Two spaces in one frame, and how far each word lies from itself."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lexprobe.runtime.arrays import Float32s, Floats, Ints
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.threads import serial_libraries
from lexprobe.spaces.matrices import unit_length
from lexprobe.spaces.similarity import paired
from lexprobe.spaces.space import Space


def procrustes(source: Float32s, target: Float32s) -> Floats:
    """The orthogonal R that minimises ‖source R − target‖, for rows that correspond."""
    with serial_libraries():
        left, _, right = np.linalg.svd(source.T.astype(np.float64) @ target)
        return np.asarray(left @ right)


def centred(space: Space, rows: Ints, weights: Floats | None = None) -> Float32s:
    """All vectors at unit length, less the mean of `rows`, and at unit length again."""
    vectors = unit_length(space.vectors[:])
    vectors[space.has_vector] -= np.average(vectors[rows], axis=0, weights=weights)
    return unit_length(vectors)


def align(a: Space, b: Space, anchors: Sequence[str]) -> tuple[Space, Space]:
    """Both at unit length around the mean of their anchors, and `b` rotated onto `a`."""
    rows_a, rows_b = _in_both(a, b, anchors)[1:]
    if len(rows_a) <= a.dim:
        raise UserError(
            f"Two spaces share only {len(rows_a):,} words, which cannot fix a rotation in {a.dim} "
            "dimensions. Lower the model's dim or the corpora's min_count, or give more text."
        )
    fixed, turning = centred(a, rows_a), centred(b, rows_b)
    rotation = procrustes(turning[rows_b], fixed[rows_a]).astype(np.float32)
    with serial_libraries():
        return _with_vectors(a, fixed), _with_vectors(b, turning @ rotation)


def distances(a: Space, b: Space, words: Sequence[str]) -> Floats:
    """1 − cosine of each word's vectors in two aligned spaces. NaN if it lacks one."""
    places, rows_a, rows_b = _in_both(a, b, words)
    found = np.full(len(words), np.nan)
    found[places] = 1 - paired(a.take(rows_a), b.take(rows_b), "cosine")
    return found


def counts_in(space: Space, words: Sequence[str]) -> Ints:
    """How often the space's corpus held each word, or 0 if it has no vector."""
    if space.counts is None:
        raise UserError("Change is measured on spaces that lexprobe trained, which have counts.")
    rows = rows_in(space, words)
    return np.where(rows >= 0, space.counts[rows], 0)


def rows_in(space: Space, words: Sequence[str]) -> Ints:
    """-1 for a word without a vector."""
    rows = np.array([space.rows.get(word, -1) for word in words], np.int64)
    return np.where(space.has_vector[rows], rows, -1)


def _in_both(a: Space, b: Space, words: Sequence[str]) -> tuple[Ints, Ints, Ints]:
    rows_a, rows_b = rows_in(a, words), rows_in(b, words)
    places = np.flatnonzero((rows_a >= 0) & (rows_b >= 0))
    return places, rows_a[places], rows_b[places]


def _with_vectors(space: Space, vectors: Float32s) -> Space:
    # Without the model's own measure of similarity, which may not suit rotated vectors.
    meta = {key: value for key, value in space.meta.items() if key != "model"}
    return replace(space, vectors=vectors, meta=meta)
