"""The best word for each analogy a : b = c : ?, by both objectives in one pass over a space.

    3CosAdd: cos(x, b) + cos(x, c) − cos(x, a)
    3CosMul: s(x, b) s(x, c) / (s(x, a) + 0.000001), where s = (1 + cos) / 2

Thousands of questions share a few hundred words, whose cosines to a block of candidates are one
matrix product. The answers are among the first candidates, so a question that is lost to any later
one is not looked at again.
"""

from collections.abc import Callable

import numpy as np

from lexprobe.kernels.jit import kernel
from lexprobe.runtime.arrays import Float32s, Floats, Ints
from lexprobe.runtime.threads import serial_libraries, stream_parts
from lexprobe.spaces.similarity import similarity_matrix
from lexprobe.spaces.space import Space

TILE = 256  # candidates whose cosines to all the given words stay in the cache
_DENSE_BLOCK, _SPARSE_BLOCK = 1 << 19, 1 << 23  # cosines at a time


def solve(space: Space, questions: Ints, same_word: Ints, *, threads: int) -> Floats:
    """The credit for each row (a, b, c, d) of `questions`, by each objective: (2, questions).

    Rows of the space with one number in `same_word` are spellings of a word. The credit is the
    share of the best candidates that are d, so it is 0 or 1 unless some are tied.
    """
    given, places = np.unique(questions[:, :3], return_inverse=True)
    places, words = places.reshape(-1, 3), same_word[questions]
    rows = np.flatnonzero(space.has_vector)
    is_answer = np.isin(same_word[rows], words[:, 3])
    candidates, n_answers = np.concatenate([rows[is_answer], rows[~is_answer]]), is_answer.sum()
    best = np.full((2, len(questions)), -np.inf, np.float32)
    n_best, n_right = np.zeros((2, *best.shape), np.int64)
    with serial_libraries():
        width, cosines_to = _blocks(space, given)
        starts = range(0, len(candidates), width)
        blocks = [candidates[start : start + width] for start in starts]
        products = stream_parts(cosines_to, blocks, threads)
        for start, block, cosines in zip(starts, blocks, products, strict=True):
            unseen = int(n_answers - start)
            _compete(cosines, same_word[block], unseen, places, words, best, n_best, n_right)
    return np.asarray(n_right / np.maximum(n_best, 1))


def _blocks(space: Space, given: Ints) -> tuple[int, Callable[[Ints], Float32s]]:
    """How many candidates to take at once, and what gives the given words' cosines to them."""
    vectors, is_sparse = space.vectors, space.matrix.is_sparse
    size = _SPARSE_BLOCK if is_sparse else _DENSE_BLOCK
    width = TILE * min(max(1, size // (TILE * len(given))), 32)
    if is_sparse:
        return width, lambda rows: np.ascontiguousarray(
            similarity_matrix(space, given, rows, "cosine"), np.float32
        )
    queries = _unit(vectors[given])
    # BLAS may round the edge of a product differently, so a short block is filled up.
    return width, lambda rows: queries @ _unit(vectors[np.resize(rows, width)]).T


def _unit(vectors: Float32s) -> Float32s:
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64))
    return np.asarray(vectors / lengths.astype(np.float32)[:, None], np.float32)


@kernel
def _objective(method: int, a: np.float32, b: np.float32, c: np.float32) -> np.float32:
    if method == 0:
        return b + c - a
    one = np.float32(1)
    return (one + b) * (one + c) / (one + a + np.float32(2e-6))  # twice the formula


@kernel
def _compete(
    cosines: Float32s,
    candidates: Ints,
    n_unseen_answers: int,
    places: Ints,
    words: Ints,
    best: Float32s,
    n_best: Ints,
    n_right: Ints,
) -> None:
    """Update each question's best value, how many candidates have it, and how many are right."""
    for start in range(0, len(candidates), TILE):
        stop = min(start + TILE, len(candidates))
        for question in range(len(places)):
            for method in range(2):
                if start >= n_unseen_answers and n_right[method, question] == 0:
                    continue
                to_a = cosines[places[question, 0], start:stop]
                to_b = cosines[places[question, 1], start:stop]
                to_c = cosines[places[question, 2], start:stop]
                top, n_rivals = best[method, question], np.int32(0)
                for at in range(stop - start):  # no branch, so it runs in vector registers
                    n_rivals += _objective(method, to_a[at], to_b[at], to_c[at]) >= top
                if n_rivals == 0:
                    continue
                a, b, c, d = words[question]
                for at in range(stop - start):
                    value = _objective(method, to_a[at], to_b[at], to_c[at])
                    word = candidates[start + at]
                    if value < top or word in (a, b, c):
                        continue
                    if value > top:
                        top = best[method, question] = value
                        n_best[method, question] = n_right[method, question] = 0
                    n_best[method, question] += 1
                    n_right[method, question] += word == d
