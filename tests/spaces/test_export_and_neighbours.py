import numpy as np
import pytest
from support.required import gensim

from lexprobe.runtime.errors import UserError
from lexprobe.spaces.export import export_space
from lexprobe.spaces.open import open_space
from lexprobe.spaces.space import Space
from lexprobe.spaces.words.neighbours import neighbours


@pytest.fixture(scope="module")
def space():
    random = np.random.default_rng(0)
    words = ["2010", "null", "café", "a\u00a0b", "elephant", *(f"w{at}" for at in range(1500))]
    scales = 10.0 ** random.integers(-9, 9, (len(words), 1))
    vectors = (random.normal(size=(len(words), 50)) * scales).astype(np.float32)
    return Space(words, vectors, counts=np.arange(len(words), 0, -1))


@pytest.mark.gensim
@pytest.mark.parametrize("name", ["v.txt", "v.vec.gz", "v.bin", "v.bin.gz", "v.kv", "v.kv.gz"])
def test_exports_read_back_exactly_here_and_in_gensim(space, name, tmp_path):
    from lexprobe.spaces.keyed_vectors import from_keyed_vectors

    path, again = tmp_path / name, tmp_path / "again" / name
    export_space(space, path)
    if ".kv" in name:
        keyed = gensim().models.KeyedVectors.load(str(path))
    else:
        keyed = gensim().models.KeyedVectors.load_word2vec_format(str(path), binary=".bin" in name)
    for back in open_space(path, unpickle=True), from_keyed_vectors(keyed):
        assert back.words == space.words
        assert np.array_equal(back.vectors, space.vectors)
    export_space(space, again)
    assert path.read_bytes() == again.read_bytes()


@pytest.mark.gensim
def test_keyed_vectors_get_the_counts(space):
    from lexprobe.spaces.keyed_vectors import to_keyed_vectors

    assert to_keyed_vectors(space).get_vecattr("null", "count") == space.counts[1]


def test_phrases_are_joined_unless_that_merges_two_words(space, tmp_path):
    export_space(Space(["ice cream", "ice"], space.vectors[:2]), tmp_path / "v.bin")
    assert open_space(tmp_path / "v.bin").words == ["ice_cream", "ice"]
    with pytest.raises(UserError, match="both be written as 'ice_cream'"):
        export_space(Space(["ice cream", "ice_cream"], space.vectors[:2]), tmp_path / "v.txt")
    assert [path.name for path in tmp_path.iterdir()] == ["v.bin"]


@pytest.mark.gensim
def test_neighbours_are_gensims(space):
    from lexprobe.spaces.keyed_vectors import to_keyed_vectors

    found, expected = neighbours(space, "Café", 7), to_keyed_vectors(space).most_similar("café")[:7]
    assert [word for word, _ in found] == [word for word, _ in expected]
    np.testing.assert_allclose([c for _, c in found], [c for _, c in expected], atol=1e-6)


def test_ties_go_to_the_earlier_row_and_zeros_are_no_neighbours():
    space = Space(list("abcde"), np.float32([[0, 2], [0, 0], [1, 0], [0, 1], [-3, 0]]))
    assert neighbours(space, "c", 1) == [("a", 0)]
    assert neighbours(space, "c", 10) == [("a", 0), ("d", 0), ("e", -1)]


def test_an_unknown_word_gets_a_suggestion(space):
    with pytest.raises(UserError, match="Did you mean 'elephant'"):
        neighbours(space, "elefant", 3)
