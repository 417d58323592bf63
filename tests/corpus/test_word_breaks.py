import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.corpora import entries, reference_entries, sharded_store_of, store_of, write

from lexprobe.corpus.plan import plan_extraction, plan_shards
from lexprobe.corpus.tokens.tokenise import Tokeniser
from lexprobe.corpus.tokens.word_breaks import cut, cut_as_in
from lexprobe.corpus.words.normalise import as_counted, fold
from lexprobe.runtime.errors import UserError
from lexprobe.study.corpora import CorpusSettings


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("fr", "L'|eau qu’|aujourd’hui quelqu'un jusqu'|à l'|ÉTÉ chef-d'œuvre O'Neill lʼ|homme"),
        ("it", "dov'|è nell'|800 anch'|io O'Neill"),
        ("ca", "l'|aigua porta|'l anar-se|'n l'|FBI"),
        ("en", "don't o'er l'eau"),
    ],
)
def test_elision(language, words):
    found = ["|".join(cut(word, language, False)) for word in words.replace("|", "").split()]
    assert found == words.split()


@given(
    st.lists(st.sampled_from([*"l'’ʼ -.\n", "eau", "é", "天气", "今天"]), max_size=30).map("".join),
    st.integers(1, 40),
)
def test_the_tokeniser_cuts_every_token_wherever_blocks_end(text, size):
    tokeniser, data = Tokeniser("fr", segment=True), f"a {text}\x1cb ".encode()
    blocks = [data[first : first + size] for first in range(0, len(data), size)]
    ids = [one for block in blocks for got in tokeniser.feed(block) for one in got.tolist()]
    types = tokeniser.types.lines().decode().split("\n")
    assert [types[one] if one >= 0 else one for one in ids[:-1]] == [
        piece
        for entry in reference_entries(f"a {text}")
        for piece in (cut(entry, "fr", True) if isinstance(entry, str) else [entry])
    ]


def test_a_shard_carries_the_language_only_if_tokens_depend_on_it(tmp_path):
    path = write(tmp_path / "a.txt", "l'eau d'eau\n\n" * 50)
    store, n_shards = sharded_store_of(tmp_path, path, 100, language="fr")
    assert (store.words, n_shards > 1) == (["eau", "l'", "d'"], True)
    english, german, french = (CorpusSettings(path=path, language=x) for x in ("en", "de", "fr"))
    assert plan_shards(english) == plan_shards(german) != plan_shards(french)
    assert plan_extraction(english, plan_shards(english)) == plan_extraction(
        french, plan_shards(french)
    )


def test_a_tagged_corpus_keeps_its_tokens(tmp_path):
    rows = [f"{n}\t{w}\t{w}\tX\t_\t_\t0\troot\t_\t_\n" for n, w in enumerate(["d'abord", "ــ"], 1)]
    path = write(tmp_path / "a.conllu", "".join(rows) + "\n")
    assert store_of(tmp_path, path, language="fr", form="lemma").words == ["d'abord", "ــ"]


def test_a_missing_segmenter_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "icu4py.breakers", None)
    with pytest.raises(UserError, match="pip install icu4py"):
        cut("今天天气", None, True)


@pytest.mark.parametrize("form", ["raw", "lemma"])
@pytest.mark.parametrize("lowercase", [True, False])
def test_a_word_is_counted_as_the_corpus_counted_it(tmp_path, form, lowercase):
    text = "Wein wein WEIN Häuser KINDER Ging Auﬂage Effi ice_cream geht’s ΟΔΟΣ Xylobäume"
    path = write(tmp_path / "a.txt", text)
    store = store_of(tmp_path, path, form=form, lowercase=lowercase, language="de")
    assert as_counted(text.split(), store.meta["normalising"]) == entries(store)[:-1]


def test_a_record_without_rules_is_read_by_the_first_rules():
    first = {"lowercase": True, "language": "de", "lemmas": "simplemma"}
    assert as_counted(["Wein", "WEIN", ""], first) == ["weinen", "weinen", ""]
    assert as_counted(["Wein", "WEIN", ""], first | {"rules": 2}) == ["wein", "wein", ""]
    assert as_counted(["Ĳs’", "a\nB"], {"language": "nl"}) == ["ĳs'", "a\nb"]
    assert cut_as_in("l'eau_vive", {"language": "fr"}) == ("l'eau", "vive")
    assert cut_as_in("l'eau_vive", {"language": "fr", "rules": 2}) == ("l'", "eau_vive")


@given(st.text(st.sampled_from("aIİ'’\"דﬁـمന്\u200c\u200d\u200f\u0301\u00adŀ"), max_size=8))
def test_folding_twice_changes_nothing(text):
    once = fold(text, lowercase=True, language="tr")
    assert fold(once, lowercase=True, language="tr") == once


def test_the_commonest_nouns_of_german_novels_are_nouns(tmp_path, real_data):
    path = real_data("corpora/eltec_deu/novels.txt.xz")
    store = store_of(tmp_path, path, form="lemma", language="de", max_tokens=200_000)
    common = set(store.words[:400])
    assert common >= {"tag", "haus", "herz", "wort"}
    assert not common & {"tagen", "hausen", "herzen", "ging", "sagte"}
