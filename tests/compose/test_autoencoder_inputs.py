from dataclasses import replace

import numpy as np
import pytest

from lexprobe.compose.sentences import training as autoencoder_inputs
from lexprobe.compose.sentences.training import corpus_trees, with_vectors
from lexprobe.compose.sentences.trees import binary_tree
from lexprobe.corpus.build import build_store
from lexprobe.runtime.errors import UserError
from lexprobe.spaces.space import Space
from lexprobe.study.autoencoder import AutoencoderSettings
from lexprobe.study.corpora import CorpusSettings

SPACE = Space(["rises", "moon", "red", "zero"], np.eye(4, 3, dtype=np.float32))
SENTENCES = [
    [("red", 2), ("moon", 3), ("rises", 0), (".", 3)],
    [("moon", 0)],
    [("zero", 3), ("moon", 3), ("rises", 0), ("red", 3), ("today", 3)],
]


@pytest.fixture
def store(tmp_path):
    def lines(sentence):
        for at, (word, head) in enumerate(sentence, 1):
            yield f"{at}\t{word}\t{word}\tX\t_\t_\t{head}\tdep\t_\t_\n"

    (tmp_path / "a.conllu").write_text("".join("".join(lines(s)) + "\n" for s in SENTENCES * 5))
    settings = CorpusSettings(path=tmp_path / "a.conllu", min_count=1)
    return build_store(settings, tmp_path / "store", threads=1)


def shapes(store, **settings):
    trees = corpus_trees(store, SPACE, AutoencoderSettings(**settings))
    return [(tree.words.tolist(), tree.children.tolist()) for tree in trees]


def test_a_corpus_gives_trees_over_the_words_that_have_vectors(store):
    short, long = ([2, 1, 0], [[0, 1], [3, 2]]), ([1, 0, 2], [[1, 2], [0, 3]])
    assert sorted(shapes(store)) == [long] * 5 + [short] * 5
    assert shapes(store, max_words=4) == [short] * 5


def test_the_sample_does_not_depend_on_how_the_store_is_cut(store, monkeypatch):
    whole = shapes(store, sentences=7)
    monkeypatch.setattr(autoencoder_inputs, "_IDS_AT_ONCE", 3)
    assert shapes(store, sentences=7) == whole
    assert len(whole) == 7


def test_a_corpus_without_a_parse_names_the_setting(store):
    with pytest.raises(UserError, match="train_on: task"):
        shapes(replace(store, annotation=None))


def test_wide_vectors_are_narrowed_by_one_map_that_keeps_cosines():
    vectors = np.random.default_rng(0).random((6, 5000), np.float32) ** 4
    space, settings = Space(list("abcdef"), vectors), AutoencoderSettings()
    _, every = with_vectors([binary_tree(range(6), [-1] * 6)], space, settings)
    (tree,), some = with_vectors([binary_tree([4, 2], [1, -1])], space, settings)
    assert (some[tree.words] == every[[4, 2]]).all()
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    assert every.shape == (6, 300)
    np.testing.assert_allclose(every @ every.T, units @ units.T, atol=0.15)
