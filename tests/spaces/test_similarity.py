import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import entropy

from lexprobe.runtime.errors import UserError
from lexprobe.spaces.matrices import SparseVectors
from lexprobe.spaces.similarity import pair_similarities, paired, similarity_matrix
from lexprobe.spaces.space import Space
from lexprobe.spaces.words.neighbours import nearest, neighbours

MEASURES = ["cosine", "euclidean", "lin", "kl"]
LAYOUTS = pytest.mark.parametrize("layout", [np.asarray, SparseVectors.of], ids=["dense", "sparse"])


def space_of(rows, layout=np.asarray, measure="cosine"):
    vectors = layout(np.array(rows, dtype=np.float32))
    return Space([f"w{n}" for n in range(len(rows))], vectors, {"model": {"similarity": measure}})


def lin(a, b):
    return (a + b)[(a > 0) & (b > 0)].sum() / (a + b).sum()


def skew(a, b):
    p, q = a / a.sum(), b / b.sum()
    return (entropy(p, 0.99 * q + 0.01 * p) + entropy(q, 0.99 * p + 0.01 * q)) / 2


def slowly(rows, measure):
    if measure == "lin":
        return cdist(rows, rows, lin)
    return (measure == "cosine") - cdist(rows, rows, skew if measure == "kl" else measure)


@LAYOUTS
def test_the_lectures_dog_cat_and_car(layout):
    space = space_of([[1, 4], [1, 5], [4, 0]], layout)
    cosines = pair_similarities(space, [0, 0], [1, 2], "cosine")
    np.testing.assert_allclose(cosines, [0.9988681, 0.2425356], atol=5e-8)
    # The lecture cuts the first angle off at 2.72, and its 75.85 for the second is a slip.
    np.testing.assert_allclose(np.degrees(np.arccos(cosines)), [2.726, 75.964], atol=5e-4)


@LAYOUTS
@pytest.mark.parametrize("measure", MEASURES)
def test_each_path_equals_the_definition(layout, measure):
    rng = np.random.default_rng(0)
    rows = (rng.random((40, 60)) * (rng.random((40, 60)) < 0.2)).astype(np.float32)
    space, expected = space_of(rows, layout, measure), slowly(rows.astype(float), measure)
    a, b = rng.integers(40, size=(2, 70))
    found = similarity_matrix(space, a, b, measure)
    different = a[:, None] != b  # a square root magnifies the rounding of a distance of 0
    np.testing.assert_allclose(found[different], expected[np.ix_(a, b)][different], atol=2e-6)
    np.testing.assert_allclose(pair_similarities(space, a, b, measure), expected[a, b], atol=1e-9)
    np.testing.assert_allclose(paired(rows[a], rows[b], measure), expected[a, b], atol=1e-9)
    best = np.argsort(-expected[7])[1:4]
    assert neighbours(space, "w7", 3) == [(f"w{n}", pytest.approx(expected[7, n])) for n in best]


@LAYOUTS
@pytest.mark.parametrize("measure", MEASURES)
def test_a_row_of_zeros_is_like_nothing(layout, measure):
    space = space_of([[1, 0], [0, 0], [9, 9], [0, 5]], layout, measure)
    found = similarity_matrix(space, range(4), range(4), measure)
    assert np.isnan(found).tolist() == [[1 in (a, b) for b in range(4)] for a in range(4)]
    assert np.isnan(pair_similarities(space, [0], [1], measure))
    assert {word for word, _ in neighbours(space, "w0", 9)} == {"w2", "w3"}
    assert nearest(space, np.zeros(2, np.float32), 9) == []
    assert pair_similarities(space, [], [], measure).shape == (0,)
    assert similarity_matrix(space, [], [0], measure).shape == (0, 1)


@pytest.mark.parametrize(
    ("rows", "measure", "message"),
    [
        ([[1, 0], [1, 1], [0, -1]], "lin", "without negative numbers"),
        ([[1, 0], [1, 1], [0, -1]], "kl", "without negative numbers"),
        ([[1, 2], [2, 1]], "lin", "no zeros"),
    ],
)
@LAYOUTS
def test_a_measure_that_does_not_suit_is_refused(layout, rows, measure, message):
    with pytest.raises(UserError, match=message):
        pair_similarities(space_of(rows, layout), [0], [1], measure)
