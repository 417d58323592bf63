from dataclasses import replace

import numpy as np
import pytest
from support.parsed_phrases import noun, parsed_store, sentence

from lexprobe.compose.mixtures import unit_or_nan
from lexprobe.compose.phrases.observe import CONTEXTS, induce, observe_phrases
from lexprobe.compose.phrases.occurrences import find_phrases
from lexprobe.compose.phrases.phrase_types import ADJECTIVE_NOUN, TYPES
from lexprobe.corpus.build import build_store
from lexprobe.runtime.errors import UserError
from lexprobe.spaces.counts.counting import count_occurrences
from lexprobe.spaces.train import train_space
from lexprobe.study.composition import FittedSettings
from lexprobe.study.corpora import CorpusSettings
from lexprobe.study.models import CountSettings


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("phrases")
    store = parsed_store(folder)
    return store, train_space(store, CountSettings(dim=12, window=5), folder / "space", threads=1)


def test_each_type_is_found_by_its_relation_and_word_classes(tmp_path):
    sentences = [
        "big/ADJ/3/amod red/ADJ/3/amod moon/NOUN/4/nsubj shine/VERB/0/root",
        "police/NOUN/2/compound dog/NOUN/3/nsubj bite/VERB/0/root red/ADJ/5/amod moon/NOUN/3/obj",
        "dog/NOUN/2/nsubj bite/VERB/0/root it/PRON/2/obj",
        "moon/NOUN/3/nsubj:pass be/AUX/3/aux:pass bite/VERB/0/root",
        "red/ADJ/2/amod mars/PROPN/0/root",
    ]
    rare = sentence("odd/ADJ/2/amod moon/NOUN/0/root")
    (tmp_path / "a.conllu").write_text(2 * "".join(map(sentence, sentences)) + rare)
    corpus = CorpusSettings(path=tmp_path / "a.conllu", min_count=2)
    store = build_store(corpus, tmp_path / "store", threads=1)
    found = {}
    for name, phrase_type in TYPES.items():
        seen = find_phrases(store, phrase_type)
        assert np.array_equal(store.ids[seen.positions], seen.words[seen.phrases])
        phrases = [" ".join(store.words[at] for at in ids) for ids in seen.words]
        found[name] = list(zip(phrases, seen.counts, strict=True))
    assert found == {
        "adjective_noun": [("red moon", 4), ("big moon", 2)],
        "noun_noun": [("police dog", 2)],
        "verb_object": [("bite moon", 2)],
        "subject_verb": [("moon shine", 2)],
        "subject_verb_object": [("dog bite moon", 2)],
    }
    with pytest.raises(UserError, match="annotate"):
        find_phrases(replace(store, annotation=None), ADJECTIVE_NOUN)


@pytest.mark.parametrize("model", [None, {"kind": "sgns"}], ids=["folded in", "induced"])
def test_a_phrase_lies_near_the_noun_whose_topic_it_has(trained, model):
    store, space = trained
    space = replace(space, meta={**space.meta, "model": model or space.meta["model"]})
    one, two = (
        observe_phrases(store, space, FittedSettings(min_count=5), threads=n) for n in (1, 2)
    )
    assert all(one[name].vectors.tobytes() == two[name].vectors.tobytes() for name in TYPES)

    seen = one["adjective_noun"]
    assert len(seen) > 50
    assert seen.counts.min() >= 5
    assert one["subject_verb_object"].counts.min() == 1
    nouns = [space.rows[noun(n)] for n in range(24)]
    nearest = (unit_or_nan(seen.vectors) @ unit_or_nan(space.vectors[nouns]).T).argmax(axis=1)
    own = np.array([nouns.index(row) for row in seen.words[:, 1]])
    assert np.mean(nearest % 4 == own % 4) > 0.9


def test_induction_gives_a_word_back_from_half_of_its_occurrences(trained):
    store, space = trained
    positions = np.flatnonzero(store.ids >= 0)[::2]
    rows = store.ids[positions]
    counts = count_occurrences(store, CONTEXTS, rows, positions, len(store.words) + 1, threads=1)
    *words, unseen = induce(store, space, counts, threads=1)
    centre = space.vectors.mean(axis=0)
    assert np.vecdot(unit_or_nan(words - centre), unit_or_nan(space.vectors - centre)).mean() > 0.7
    assert not unseen.any()


def test_a_corpus_without_frequent_phrases_has_none(trained):
    least = FittedSettings(min_count=10**6, min_clause_count=10**6)
    observed = observe_phrases(*trained, least, threads=1)
    assert [len(examples) for examples in observed.values()] == [0] * len(TYPES)
