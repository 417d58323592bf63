import numpy as np
import pytest

from lexprobe.data.ratings import Ratings
from lexprobe.runtime.errors import UserError
from lexprobe.spaces.space import Space
from lexprobe.stats.groups import connect
from lexprobe.tasks.ratings.align import Alignment, shared_words

RAW = {"normalising": {"lowercase": True, "language": "en", "lemmas": None}}
LEMMAS = {"normalising": {"lowercase": True, "language": "en", "lemmas": "simplemma"}}


def space_of(words, meta=RAW):
    vectors = np.random.default_rng(0).normal(size=(len(words), 4)).astype(np.float32)
    return Space(words, vectors, meta)


def ratings_of(words):
    values = np.arange(2.0 * len(words)).reshape(-1, 2)
    values[0, 1] = np.nan
    return Ratings(words, ["a", "b"], values, categories=[word[0] for word in words])


def test_words_that_share_a_vector_in_any_space_are_one_group(tmp_path):
    ratings = ratings_of(["Dogs", "null", "zebra", "dog", "used", "used (to)"])
    raw = space_of(["used", "zebra", "dog", "dogs", "null"])
    spaces = {"a/raw": raw, "b/lemmas": space_of(["dog", "null", "use"], LEMMAS)}
    shared_words(ratings, spaces).save(tmp_path / "aligned.json")
    alignment = Alignment.load(tmp_path / "aligned.json")

    assert alignment.ratings.words == ["dog", "Dogs", "null", "used", "used (to)"]
    assert alignment.ratings.categories == ["d", "D", "n", "u", "u"]
    assert alignment.groups.tolist() == [0, 0, 1, 2, 2]
    assert alignment.entries["b/lemmas"] == ["dog", "null", None, "dog", "use", "use"]
    assert (alignment.missing("a/raw"), alignment.missing("b/lemmas")) == ([], ["zebra"])
    problem = alignment.problem("a/raw", raw)
    np.testing.assert_array_equal(problem.vectors, raw.vectors[[2, 3, 4, 0, 0]])
    np.testing.assert_array_equal(problem.targets, ratings.values[[3, 0, 1, 4, 5]])


def test_equal_vectors_are_one_group_and_zeros_are_no_vector():
    space = space_of(["a", "b", "c", "d"])
    space.vectors[2], space.vectors[1] = space.vectors[0], 0
    alignment = shared_words(ratings_of(["a", "b", "c", "d"]), {"s": space})
    assert (alignment.missing("s"), alignment.groups.tolist()) == (["b"], [0, 0, 1])


@pytest.mark.parametrize(
    ("words", "meta"),
    [
        (["mice", "Mouse", "meet", "meetings", "moon"], {}),
        (["haus", "häuser", "kind", "kindern", "mond"], {"normalising": {"language": "de"}}),
    ],
)
def test_forms_of_one_lemma_are_one_group(words, meta):
    alignment = shared_words(ratings_of(words), {"s": space_of([w.lower() for w in words], meta)})
    a, b, c, d, e = alignment.groups[np.argsort(alignment.rows)]
    assert (a, c, len({a, c, e})) == (b, d, 3)


def test_links_are_followed_across_labellings():
    assert connect(5, ["aabcd", "vwxxy", "pqrqs"]).tolist() == [0, 0, 0, 0, 1]


def test_a_corpus_that_costs_the_others_many_words_is_named(caplog, monkeypatch):
    monkeypatch.setattr("lexprobe.runtime.progress.log.propagate", True)
    words = list("abcdefghij")
    spaces = {
        "big/m": space_of(words),
        "small/m": space_of(words[:7]),
        "small/n": space_of(words[:7]),
    }
    shared_words(ratings_of(words), spaces)
    assert set(caplog.messages) == {
        "Every score leaves out 3 rated words only because they have no vector in small/m, small/n."
    }


def test_no_rated_word_in_the_vocabulary_names_the_space():
    spaces = {"de/m": space_of(["hund"]), "en/m": space_of(["dog"])}
    with pytest.raises(UserError, match=r"None of the 2 rated words \('dog'.* in de/m\."):
        shared_words(ratings_of(["dog", "cat"]), spaces)


@pytest.mark.parametrize(("subsample", "cause"), [(0, "never has a context"), (1e-4, "subsample")])
def test_a_word_that_was_counted_but_never_trained_is_not_zero_filled(subsample, cause):
    ratings = Ratings(["cat", "dog", "eel"], ["size"], np.ones((3, 1)))
    trained, meta = np.eye(3, dtype=np.float32), {"model": {"subsample": subsample}}
    alignment = shared_words(ratings, {"a/sgns": Space(ratings.words, trained)})
    with pytest.raises(UserError, match=f"'dog' is in the vocabulary of a/sgns.*{cause}"):
        alignment.problem("a/sgns", Space(ratings.words, trained * [[1], [0], [1]], meta))
