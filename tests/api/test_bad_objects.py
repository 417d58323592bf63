"""A bad object is refused with its cause, in Python's terms, and no working file is named."""

import re
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lexprobe as lp
from lexprobe.api.calls import public
from lexprobe.runtime.errors import hint
from lexprobe.spaces.space import Space

GOOD = np.arange(1.0, 7).reshape(3, 2)
WORDS = ["a", "b", "c"]
TEXTS = ["the dog barks", "a cat sleeps", "the cat hears a dog"]


def refusal(function, *args, **keywords):
    with pytest.raises(lp.UserError) as caught:
        function(*args, **keywords)
    assert not re.search(r"\.partial-|--[a-z]", str(caught.value))
    return str(caught.value)


@pytest.mark.parametrize(
    ("vectors", "cause"),
    [
        (pd.DataFrame(GOOD * [[1], [np.nan], [1]], WORDS), "vector of 'b' holds NaN"),
        (pd.DataFrame({"x": pd.array([1, None, 2], "Int64")}, WORDS), "vector of 'b' holds NaN"),
        (pd.DataFrame(GOOD * 1e300, WORDS), "infinity"),
        (pd.DataFrame(GOOD, ["a", "b", "a"]), "2 rows for 'a'"),
        (pd.DataFrame(GOOD), "position 0 is 0, which is not text"),
        (pd.DataFrame(GOOD, ["a", np.nan, "c"]), "position 1 is nan"),
        (pd.DataFrame(GOOD, WORDS).assign(pos="noun"), "column 'pos'"),
        (pd.DataFrame(GOOD * 1j, WORDS), "holds complex"),
        (pd.DataFrame(index=WORDS), "0 dimensions"),
        (pd.DataFrame(), "holds no vectors"),
        ({}, "holds no vectors"),
        ({"a": [1, 2], "b": [1]}, "'b' has 1 numbers, and that of 'a' has 2"),
        ({"a": [1, [2]]}, "'a' is no array"),
        ({"a": ["1", "2"]}, "'a' is not a flat list of numbers"),
        ({"a": [1, None]}, "'a' is not a flat list of numbers"),
        ({"a": 1.0}, "'a' is not a flat list of numbers"),
        ({"a": [1], b"b": [2]}, "position 1 is b'b'"),
        (Space(WORDS, GOOD * np.inf), "vector of 'a' holds NaN or infinity"),
        (GOOD, "type ndarray"),
        (None, "type NoneType"),
        ("absent.txt", "absent.txt does not exist"),
    ],
)
def test_vectors(vectors, cause):
    assert cause in refusal(lp.load, vectors)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda f: f.assign(size=["big", *f["size"][1:]]), "the DataFrame, row 0.*big"),
        (lambda f: f.assign(size=[*f["size"][:-1], np.inf]), "the DataFrame, row 54.*inf"),
        (lambda f: f.set_axis(["size", "size"], axis=1), "both called 'size'"),
        (lambda f: f.set_axis([*f.index[:-1], 7]), "position 54 is 7, which is not text"),
        (lambda f: f.set_axis([None] * 9 + [*f.index[9:]]), "no word .* rows: 0, 1, 2"),
        (lambda f: f.reset_index(drop=True), "the DataFrame.*word"),
        (lambda f: f * np.nan, "the DataFrame"),
        (lambda f: f[:0], "is empty"),
        (lambda f: f.to_numpy(), "type ndarray"),
        (lambda f: f.to_dict(), "type dict"),
        (lambda f: "bindr", "Did you mean 'binder'"),
    ],
)
def test_ratings(planted, spoil, cause):
    frame = pd.read_csv("norms.csv", keep_default_na=False, index_col="word")[:-1]
    assert re.search(cause, refusal(lp.probe, "space", spoil(frame)))


def test_benchmarks(planted):
    unclear = pd.DataFrame({"a": planted.words, "b": planted.size, "c": planted.size})
    message = refusal(lp.evaluate, "space", unclear)
    assert message.startswith("the DataFrame")
    assert "`kind='similarity'`" in message
    assert "Give a benchmark" in refusal(lp.evaluate, "space")
    assert "type int" in refusal(lp.evaluate, "space", 3)


@pytest.mark.parametrize(
    ("corpus", "cause"),
    [
        (["corpus.txt", "corpsu.txt"], "corpsu.txt does not exist"),
        (["novels/a", "novels/b"], "novels/a does not exist"),
        (["corpus.txt", "the dog barks"], "'corpus.txt' looks like a path"),
        ([Path("corpus.txt"), *TEXTS], "'corpus.txt' looks like a path"),
        (["the", "dog", "barks"], "tokens of one text"),
        ("The dog barks at the cat.", "put it in a list"),
        ([*TEXTS, np.nan], "item 3 is nan"),
        ([["a", "b"], "c d"], "item 1 is 'c d'"),
        ([["a", 1]], "item 0: the word at position 1 is 1"),
        ([1, 2], "item 0 is 1"),
        ([], "is empty"),
        (["! ?", ". ."], "no"),
        (TEXTS, "min_count"),
        (pd.DataFrame({"text": TEXTS}), "type DataFrame"),
        (set(TEXTS), "type set"),
    ],
)
def test_corpora(planted, corpus, cause):
    assert cause in refusal(lp.train, corpus)


def test_a_path_among_many_texts_is_warned_of(planted, caplog):
    lp.train([*TEXTS, "corpus.txt", "", "."], "ppmi", dim=2, min_count=1)
    assert "read as texts, although 'corpus.txt' looks like a path" in caplog.text


def test_a_text_without_words_would_shift_the_rows(planted):
    assert "item 1 has no words" in refusal(lp.coherence, "space", ["Null nan.", "...", "Nan."])


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"boostrap": 5}, "boostrap=5: 'boostrap' is not a setting.*Did you mean 'bootstrap'"),
        ({"confidence": 2}, "analysis: confidence: .* but it is 2"),
        ({"optional": True}, "optional=True: this command has no use for it"),
        ({"learner": "rigde"}, "`learner='rigde'`: there is no such kind. Did you mean 'ridge'"),
        ({"attributes": ["sise"]}, "Did you mean 'size'"),
        ({"threads": 0}, "threads=0"),
        ({"threads": 1.5}, "threads=1.5"),
        ({"out": 3}, "`out` has the type int"),
    ],
)
def test_keywords(planted, keywords, cause):
    assert re.search(cause, refusal(lp.probe, "space", "norms.csv", **keywords))


def test_words(planted):
    assert "is empty" in refusal(lp.predict, "space", "norms.csv", [])
    assert "position 1 is None" in refusal(lp.predict, "space", "norms.csv", ["null", None])
    assert "type list" in refusal(lp.load("space").__getitem__, ["null"])
    assert "n=0" in refusal(lp.neighbours, "space", "null", 0)
    assert "`prefix`" in refusal(lp.cohesion, "space")
    assert "`phrases=" in refusal(lp.neighbours, "space", "null nan", compose="weighted")
    Path("model.pkl").write_bytes(b"\x80\x04")
    assert "pass `unpickle=True`" in refusal(lp.load, "model.pkl")


@pytest.mark.parametrize(
    "value", [True, " ", "no", "007", "a`b", "it's: so", ["a, b", "null"], {"score": "2"}]
)
def test_a_hint_is_a_keyword_argument(value, caplog):
    @public
    def advise():
        lp.runtime.progress.log.warning("Set %s.", hint("key", value))
        raise lp.UserError(f"Set {hint('key', value)}.")

    assert [refusal(advise)] == caplog.messages == [f"Set `key={value!r}`."]


def test_nothing_of_the_users_is_overwritten(planted, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    Path("mine").mkdir()
    own = [Path("mine", name) for name in ("words.txt", "predictions.csv", "vectors.txt")]
    for file in own:
        file.write_text("mine")
    space = lp.load("space")
    refusal(space.save, "mine")
    refusal(lp.train, TEXTS, out="mine")
    refusal(lp.probe(space, "norms.csv").save, "mine")
    refusal(lp.predict, space, "norms.csv", out="norms.csv")
    refusal(lp.export, space, "mine/vectors.txt")
    assert "is an input" in refusal(lp.export, space, "space/words.txt")
    assert {file.read_text() for file in own} == {"mine"}
    assert not list(tmp_path.glob(".partial-*"))


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        (["word1", "word2", "rating", "score"], "both 'score' and 'rating'"),
        (["prime", "target", "similarity", "rt"], "kind='similarity'"),
    ],
)
def test_a_choice_that_changes_a_benchmarks_score_is_asked(columns, cause):
    pairs = pd.DataFrame(
        [["a", "b", 1.5, 3], ["a", "c", 2, 1.5], ["b", "c", 3, 2]], columns=columns
    )
    assert cause in refusal(lp.evaluate, pd.DataFrame(GOOD, WORDS), pairs)


def test_newcomers_slips_are_named(tmp_path):
    vectors = pd.DataFrame(GOOD, WORDS)
    assert "`.T`" in refusal(lp.load, vectors.T)
    assert "Give one of 'linear'" in refusal(lp.probe, vectors, vectors, object())
    assert "no study file" in refusal(lp.run, tmp_path / "studdy")
    (tmp_path / "notes.txt").touch()
    assert "notes.txt" in refusal(lp.init, tmp_path / "notes.txt")
