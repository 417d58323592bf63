"""Sentences and texts are cut by the rules of the space that scores them."""

import numpy as np
import pytest
from support.corpora import write

from lexprobe.spaces.space import Space
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.study.corpora import CorpusSettings
from lexprobe.study.uses import CoherenceSettings
from lexprobe.tasks.benchmarks.kind import Trial
from lexprobe.tasks.sentences.files import read_pairs
from lexprobe.tasks.sentences.pairs import Pairs
from lexprobe.tasks.texts.coherence import coherence

WORDS = ["l'", "eau", "l'eau", "vive", "eau_vive", "今天", "天气", "很好"]
each_record = pytest.mark.parametrize(
    ("normalising", "text", "words"),
    [
        ({"language": "fr", "rules": 2}, "L'eau eau_vive", "l' eau eau_vive"),
        ({"language": "fr"}, "L'eau eau_vive", "l'eau eau vive"),
        ({"language": "zh", "rules": 2, "segmented": True}, "今天天气很好", "今天 天气 很好"),
    ],
)


def space_with(normalising):
    vectors = np.random.default_rng(0).normal(size=(len(WORDS), 4)).astype(np.float32)
    return Space(WORDS, vectors, {"normalising": normalising}, np.arange(len(WORDS), 0, -1))


@each_record
def test_sentence_pairs(tmp_path, normalising, text, words):
    path = write(tmp_path / "a.csv", f"sentence1,sentence2,score\n{text},vive,1\neau,vive,2\n")
    settings = BenchmarkSettings(path=str(path), kind="relatedness")
    items = read_pairs("relatedness", [path], settings)
    pairs = Pairs(Trial(items, space_with(normalising), settings))
    assert [WORDS[row] for row in pairs.rows[0]] == words.split()


@each_record
def test_coherence(tmp_path, normalising, text, words):
    path = write(tmp_path / "a.txt", f"vive. {text}. eau")
    space, settings = space_with(normalising), CoherenceSettings(weights="none")
    [found] = coherence(space, CorpusSettings(path=path), settings, threads=1)
    units = space.vectors / np.linalg.norm(space.vectors, axis=1, keepdims=True)
    middle = sum(units[WORDS.index(word)] for word in words.split())
    assert found.n_tokens_used == found.n_tokens == 5
    assert found.score == pytest.approx(
        (units[3] + units[1]) @ middle / np.linalg.norm(middle) / 2, abs=1e-6
    )
