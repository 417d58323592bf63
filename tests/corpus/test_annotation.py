import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import plain_trees
from support.corpora import entries, files_of, sharded_store_of, store_of, write, zipped

from lexprobe.corpus.annotation import TAGS
from lexprobe.corpus.files import ranges
from lexprobe.corpus.files.formats import may_be
from lexprobe.corpus.readers import conllu
from lexprobe.corpus.storing import labels, parts
from lexprobe.corpus.trees.dependencies import Trees, as_universal
from lexprobe.corpus.trees.tree_rules import NO_HEAD, find_circle
from lexprobe.corpus.words.forms import lookup_forms
from lexprobe.runtime.errors import UserError


def sentence(text):
    """CoNLL-U from `word/tag/head/relation ...`."""
    rows = (word.split("/") for word in text.split(" "))
    lines = (f"{n}\t{w}\t_\t{t}\t_\t_\t{h}\t{r}\t_\t_\n" for n, (w, t, h, r) in enumerate(rows, 1))
    return "".join(lines) + "\n"


def arcs(store):
    """`word:relation:head` for each token."""
    words, parses = entries(store), store.annotation.parses
    assert len(words) == len(parses.heads) == len(parses.relations) == len(store.annotation.tags)
    assert not (parses.heads | parses.relations)[store.ids < 0].any()
    return " ".join(
        f"{word}:{parses.names[relation]}:{words[at + head] if head else ''}"
        for at, (word, head, relation) in enumerate(
            zip(words, parses.heads, parses.relations, strict=True)
        )
        if isinstance(word, str)
    )


def tags(store):
    return " ".join(TAGS[tag] for tag in store.annotation.tags[store.ids >= 0])


DOG = sentence('The/DET/3/det "/PUNCT/3/punct dog/NOUN/5/nsubj ,/PUNCT/3/punct bites/VERB/0/root')
DOG_ARCS = "the:det:dog dog:nsubj:bites bites:root:"
TREES = {
    "punctuation": (DOG, DOG_ARCS),
    "a symbol as head": (
        sentence("costs/VERB/0/root $/SYM/1/obj 5/NUM/2/nummod")
        + sentence("$/SYM/0/root 6/NUM/1/nummod"),
        "costs:root: 5:dep:costs 6:root:",
    ),
    "a word that the scanner splits": (
        sentence("x/DET/3/det a\x1eb\x1cc/ADJ/3/amod y/NOUN/0/root"),
        "x:det:y a:amod:y b:amod:y c:amod:y y:root:",
    ),
    "ids that do not count up": (
        DOG.replace("3\t", "30\t").replace("5\t", "05\t").replace("_\n", "_ \t\n"),
        DOG_ARCS,
    ),
    "no blank line between sentences": (DOG[:-1] + DOG.rstrip(), f"{DOG_ARCS} {DOG_ARCS}"),
    "prepositions": (
        sentence(
            "dogs/NOUN/2/nsubj bite/VERB/0/ROOT men/NOUN/2/dobj of/ADP/3/prep rank/NOUN/4/pobj "
            "right/ADV/7/advmod on/ADP/2/prep streets/NOUN/7/pobj"
        ),
        "dogs:nsubj:bite bite:root: men:obj:bite of:case:rank rank:nmod:men "
        "right:advmod:streets on:case:streets streets:obl:bite",
    ),
    "two prepositions, and a clause": (
        sentence(
            "ran/VERB/0/ROOT out/ADP/1/prep of/ADP/2/prep town/NOUN/3/pobj "
            "after/ADP/1/prep eating/VERB/5/pcomp"
        ),
        "ran:root: out:case:town of:case:town town:obl:ran after:mark:eating eating:advcl:ran",
    ),
    "a passive": (
        sentence(
            "it/PRON/3/nsubjpass was/AUX/3/auxpass sent/VERB/0/ROOT to/ADP/3/dative "
            "us/PRON/4/pobj by/ADP/3/agent ann/PROPN/6/pobj"
        ),
        "it:nsubj:pass:sent was:aux:pass:sent sent:root: to:case:us us:obl:sent by:case:ann "
        "ann:obl:agent:sent",
    ),
    "copulas": (
        sentence("it/PRON/2/nsubj is/AUX/0/ROOT not/PART/2/neg red/ADJ/2/acomp")
        + sentence("he/PRON/2/nsubj is/AUX/0/ROOT in/ADP/2/prep town/NOUN/3/pobj")
        + sentence("it/PRON/2/nsubj seems/VERB/0/ROOT red/ADJ/2/acomp")
        + sentence("there/PRON/2/expl is/VERB/0/ROOT tea/NOUN/2/attr"),
        "it:nsubj:red is:cop:red not:advmod:red red:root: "
        "he:nsubj:town is:cop:town in:case:town town:root: "
        "it:nsubj:seems seems:root: red:xcomp:seems there:expl:is is:root: tea:nsubj:is",
    ),
    "conjuncts": (
        sentence("a/NOUN/0/ROOT b/NOUN/1/conj and/CCONJ/2/cc c/NOUN/2/conj"),
        "a:root: b:conj:a and:cc:c c:conj:a",
    ),
}


@pytest.mark.parametrize("name", TREES)
def test_trees_reach_the_store_in_universal_shape(tmp_path, name):
    text, expected = TREES[name]
    assert arcs(store_of(tmp_path, write(tmp_path / "a.conllu", text))) == expected


@settings(max_examples=300)
@given(st.data())
def test_any_tree_stays_a_tree_with_universal_names(data):
    names = ["prep", "pobj", "pcomp", "attr", "acomp", "conj", "cc", "expl", "agent", "dative"]
    names += ["aux", "dobj"]
    order = data.draw(st.permutations(range(data.draw(st.integers(1, 12)))))
    heads, relations = [NO_HEAD] * len(order), ["ROOT"] * len(order)
    for rank, word in enumerate(order[1:]):
        heads[word] = order[data.draw(st.integers(0, rank))]
        relations[word] = data.draw(st.sampled_from(names))
    classes = [data.draw(st.sampled_from(["ADP", "AUX", "NOUN", "PART"])) for _ in order]
    expected = plain_trees.as_universal(heads, relations, classes)
    places, numbers = np.arange(len(order)), np.array([*map(TAGS.index, classes)])
    given = Trees(np.array(heads), numbers, places, relations)
    tree = as_universal(given, np.array([0, len(order)]), np.ones_like(places))
    heads, relations = tree.heads.tolist(), [tree.names[number] for number in tree.relations]
    assert (heads, relations) == expected
    assert find_circle(tree.heads, np.zeros_like(tree.heads)) == NO_HEAD
    assert [name for name, head in zip(relations, heads, strict=True) if head < 0] == ["root"]
    assert not {"prep", "pobj", "pcomp", "attr", "acomp", "agent", "dative"} & set(relations)


@pytest.mark.parametrize("max_tokens", [None, 2, 4, 61, 150])
def test_no_split_changes_the_annotation(tmp_path, monkeypatch, max_tokens):
    trees = "".join(text for name, (text, _) in TREES.items() if "blank" not in name)
    files = [
        write(tmp_path / "a.conllu", DOG),
        write(tmp_path / "b.txt", "Plain words. " * 5),
        write(tmp_path / "c.zip", zipped({"c.conllu": trees})),
        write(tmp_path / "d.conllu", trees * 2),
        write(tmp_path / "e.txt", "More"),
    ]
    whole = store_of(tmp_path, files, max_tokens=max_tokens)
    for module in (labels, parts):
        monkeypatch.setattr(module, "ENTRIES_AT_ONCE", 7)
    monkeypatch.setattr(ranges, "BLOCK_BYTES", 40)
    monkeypatch.setattr(conllu, "_BYTES_AT_ONCE", 1)
    split, _ = sharded_store_of(tmp_path, files, 100, max_tokens=max_tokens)
    assert files_of(split) == files_of(whole)
    if max_tokens is None:
        expected = [found for name, (_, found) in TREES.items() if "blank" not in name]
        assert arcs(whole) == " ".join(
            [DOG_ARCS, *["plain:: words::"] * 5, *expected * 3, "more::"]
        )


def test_a_token_whose_head_is_cut_off_has_no_parse(tmp_path):
    store = store_of(tmp_path, write(tmp_path / "a.conllu", DOG), max_tokens=2)
    assert (arcs(store), tags(store)) == ("the:det:dog dog::", "DET NOUN")
    assert store.annotation.parses.names == ["", "det"]


def test_the_digest_covers_tags_heads_and_relations(tmp_path):
    changes = [("", ""), ("NOUN", "PROPN"), ("3\tdet", "5\tdet"), ("nsubj", "obj")]
    files = [write(tmp_path / f"{n}.conllu", DOG.replace(*one)) for n, one in enumerate(changes)]
    assert len({store_of(tmp_path, file).meta["digest"] for file in files}) == len(changes)


def test_a_store_has_only_what_its_corpus_brings(tmp_path):
    tagged = store_of(tmp_path, write(tmp_path / "a", sentence("a/DET/0/_ b/NOUN/1/_")))
    assert (tags(tagged), tagged.annotation.parses) == ("DET NOUN", None)
    for text in (sentence("a/_/_/_"), "Plain words", "@@1001 Linear text"):
        store = store_of(tmp_path, write(tmp_path / "b", text))
        assert store.annotation is None
        assert len(files_of(store)) == 5


def test_cocas_tags_become_universal_classes(tmp_path):
    rows = "##1001// <p>/<p>/null The/the/at old/old/jj_nn1 ,/,/y Al/al/np1@ is/be/vbz @/@/ii "
    rows += "up/up/rp sat/sit/VVD his/his/appge 2/2/mc zz//  odd"
    text = "".join(row.replace("/", "\t") + "\n" for row in rows.split())
    store = store_of(tmp_path, write(tmp_path / "a.txt", text))
    assert tags(store) == "DET ADJ PROPN AUX ADP VERB PRON NUM X X"
    assert store.annotation.parses is None


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (DOG[: DOG.index("4\t,")], "line 9: the head '5' is neither 0 nor .* 3 words"),
        (DOG.replace("3\tdet", "dog\tdet"), "line 7: the head 'dog'"),
        ("# x\n" + DOG.replace("5\tnsubj", "-1\tnsubj"), "line 10: the head '-1'"),
        (DOG.replace("0\troot", "3\troot"), "line 9: .*lead back to it"),
        (DOG.replace("5\tbites", "4\tbites"), "line 11: .*already has a word 4"),
    ],
    ids=range(5),
)
def test_a_bad_head_is_named_by_file_and_line(tmp_path, bad, message, line_end):
    path = write(tmp_path / "a.conllu", (DOG + bad).replace("\n", line_end))
    with pytest.raises(UserError, match=rf"a\.conllu, {message}"):
        store_of(tmp_path, path)


def test_limits_on_sentences_and_relations(tmp_path, monkeypatch):
    path = write(tmp_path / "a.conllu", DOG.rstrip())
    monkeypatch.setattr(labels, "MAX_RELATIONS", 2)
    with pytest.raises(UserError, match="over 2 different relations"):
        store_of(tmp_path, path)
    monkeypatch.setattr(conllu, "MAX_SENTENCE_WORDS", 3)
    with pytest.raises(UserError, match=r"line 1: .*limit of 3 lines"):
        store_of(tmp_path, path)


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", DOG.encode("utf-16"), True),
        ("a.txt", zipped({"a": DOG}), True),
        ("a.conllu", b"# only a comment", True),
        ("a.txt", b"Words", False),
        ("a.txt", b"<?xml version='1.0'?><TEI/>", False),
        ("a.csv", b"textID\ttext\n1\tWords\n", False),
    ],
    ids=range(6),
)
def test_tags_are_foreseen_from_a_files_start(tmp_path, name, content, expected):
    path = write(tmp_path / name, content)
    assert may_be(str(path), None, None, {"conllu", "coca"}) is expected


def test_a_parsers_plural_lemmas_are_names():
    normalising = {"lemmas": "corpus", "plurals_are_names": True}
    words = ["dogs", "Wales", "tired", "left (to)"]
    firsts = [lookup_forms(word, normalising)[0] for word in words]
    assert firsts == ["dog", "wales", "tired", "leave"]
    assert lookup_forms("dogs", {"lemmas": "corpus"}) == ["dogs", "dog"]


def test_a_real_treebank_keeps_every_arc_between_words(tmp_path, real_data):
    path = real_data("corpora/samples/en_ewt-ud-dev.conllu")
    store, _ = sharded_store_of(tmp_path, path, 300_000, lowercase=False)
    words, parses = entries(store), store.annotation.parses
    places = (at for at, word in enumerate(words) if isinstance(word, str))
    n_arcs = 0
    for block in path.read_text().split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n") if re.match(r"\d+\t", line)]
        place = {row[0]: next(places) for row in rows if re.search(r"[^\W_]", row[1])}
        for row in (row for row in rows if row[0] in place and row[6] in place):
            at = place[row[0]]
            found = TAGS[store.annotation.tags[at]], parses.names[parses.relations[at]]
            assert (at + parses.heads[at], *found) == (place[row[6]], row[3], row[7])
            n_arcs += 1
    assert n_arcs > 19_000
