import numpy as np
import pytest

from lexprobe.runtime.errors import UserError
from lexprobe.spaces.matrices import SparseVectors, matrix_of
from lexprobe.spaces.space import Space

ROWS = np.array([[0, 3, 0, 4], [0, 0, 0, 0], [-2, 0, 0, 1]], np.float32)
WORDS = ["dog", "cat", "lantern"]

either = pytest.mark.parametrize("vectors", [ROWS, SparseVectors.of(ROWS)], ids=["dense", "sparse"])


@either
def test_a_space_with_a_word_or_a_count_too_few_is_refused(vectors):
    with pytest.raises(UserError, match="2 words and 3 rows"):
        Space(WORDS[:2], vectors)
    with pytest.raises(UserError, match="3 words and 2 counts"):
        Space(WORDS, vectors, counts=np.array([5, 4]))


def test_vectors_that_are_no_matrix_are_refused():
    with pytest.raises(UserError, match=r"shape \(3,\)"):
        Space(WORDS, ROWS[:, 0])


def test_a_space_is_shown_in_one_short_line():
    many = Space([f"w{n}" for n in range(5000)], np.ones((5000, 2), np.float32))
    assert repr(many) == "<Space of 5,000 words in 2 dimensions: w0, w1, w2, ...>"
    sparse = Space(WORDS, SparseVectors.of(ROWS))
    assert repr(sparse) == "<Space of 3 words in 4 sparse dimensions: dog, cat, lantern>"


@either
def test_dense_and_sparse_matrices_answer_alike(vectors):
    matrix = Space(WORDS, vectors).matrix
    assert matrix.filled().tolist() == [*map(matrix.is_filled, range(3))] == [True, False, True]
    assert matrix.lowest() == -2
    assert matrix.lengths().tolist() == [5, 0, np.sqrt(5)]
    assert np.bincount(*matrix.cells(0)).tolist() == [0, 3, 0, 4]
    np.testing.assert_array_equal(matrix.sparse()[:], ROWS)
    for part, expected in [
        (matrix.select([2, 0]), ROWS[[2, 0]]),
        (matrix.first(2), ROWS[:2]),
        (matrix.between(1, 4), ROWS[:, 1:]),
        (matrix.at_unit_length(), ROWS / np.float32([[5], [1], [np.sqrt(5)]])),
    ]:
        assert matrix_of(part).is_sparse == matrix.is_sparse
        np.testing.assert_array_equal(part[:], expected)
    np.testing.assert_array_equal(matrix.compact() @ matrix.compact().T, ROWS @ ROWS.T)
