"""What a released lexprobe stored must go on opening. Never regenerate these fixtures."""

from pathlib import Path

import numpy as np

from lexprobe.corpus.store import TokenStore
from lexprobe.spaces.space import Space
from lexprobe.study.study import read_study

FORMAT_1 = Path(__file__).parent / "fixtures" / "format-1"


def test_a_token_store_of_format_1():
    store = TokenStore.open(FORMAT_1 / "tokens")
    words = store.words + store.rare_words
    text = " ".join(words[entry] for entry in store.ids if entry >= 0)
    assert text == "the cat saw the café the cat left"
    assert (store.words, store.counts.tolist(), store.stop) == (["the", "cat"], [3, 2], 4)


def test_a_space_of_format_1():
    space = Space.load(FORMAT_1 / "space")
    assert (space.words, space.counts.tolist()) == (["the", "café"], [3, 1])
    assert space.meta["normalising"]["lowercase"]
    np.testing.assert_array_equal(space.vectors, [[1, 2, 3], [4, 5, 6]])


def test_a_study_file_of_format_1():
    study = read_study([FORMAT_1 / "study.yaml"], {})
    assert study.corpora["novels"].form == "lemma"
    assert study.models["sgns"].subsample == 1e-4
    assert list(study.learners) == ["mlp", "lt"]


def test_a_sparse_space_of_format_2():
    space = Space.load(FORMAT_1.with_name("format-2") / "space")
    assert (space.words, space.counts.tolist()) == (["dog", "café", "car"], [3, 2, 1])
    assert space.vectors.contexts == ["nsubj-of:run", "amod:red"]
    assert space.meta["model"]["similarity"] == "lin"
    np.testing.assert_array_equal(space.vectors[:], [[1, 4], [0, 0], [4, 0]])
