from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.contexts import at_random, labelled, sentence_store, slow_rows
from support.stores import PARAGRAPH, SENTENCE, store_of, zipf_store

from lexprobe.runtime.errors import UserError
from lexprobe.spaces.counts import counting
from lexprobe.spaces.counts import links as count_links
from lexprobe.spaces.counts.counting import columns_of, count_occurrences, count_part, count_rows
from lexprobe.spaces.counts.windows import LONGEST_GAP
from lexprobe.spaces.sparse.rows import SparseRows
from lexprobe.study.contexts import CONTENT_RELATIONS, Contexts

KINDS = ["window", "content", "pos", "filtered", "linked", "documents"]
POSTMAN = sentence_store(
    "the/DET/2/det dog/NOUN/3/nsubj bite/VERB/0/root the/DET/5/det postman/NOUN/3/obj "
    "on/ADP/8/case the/DET/8/det street/NOUN/3/obl"
)
PARK = sentence_store(
    "the/DET dog/NOUN bark/VERB in/ADP the/DET park/NOUN the/DET owner/NOUN of/ADP the/DET "
    "dog/NOUN put/VERB he/PRON on/ADP the/DET leash/NOUN since/SCONJ he/PRON bark/VERB"
)

ENTRIES = [0, 0, 0, 1, 1, 2, 2, 3, 4, 5, SENTENCE, SENTENCE, PARAGRAPH, -2, -15]
stores = st.builds(
    lambda ids, boundary, seed: at_random(store_of([0, *ids], 4, boundary), seed),
    st.lists(st.sampled_from(ENTRIES), min_size=10, max_size=90),
    st.sampled_from(["sentence", "paragraph", "document"]),
    st.integers(0, 1000),
)
options = st.fixed_dictionaries(
    {
        "size": st.integers(1, 5),
        "weight": st.sampled_from(["flat", "harmonic", "linear"]),
        "side": st.sampled_from(["both", "left", "right"]),
        "relations": st.sampled_from([CONTENT_RELATIONS, ("nsubj:pass", "obl"), ("case", "nmod")]),
        "document": st.sampled_from(["document", "paragraph", "line", "sentence"]),
    }
)


def counted(store, contexts, threads=1):
    blocks = list(count_rows(store, contexts, 0, len(store.words), threads))
    return SparseRows(blocks, columns_of(store, contexts).n_columns)


def by_word(store, **contexts):
    contexts = Contexts(**contexts)
    return dict(zip(store.words, labelled(store, contexts, counted(store, contexts)), strict=True))


def assert_same_rows(found, expected):
    assert found == [pytest.approx(row, rel=1e-6) for row in expected]


def test_the_postman_with_filtered_contexts():
    rows = by_word(POSTMAN, kind="filtered", relations=("nsubj", "obj"))
    assert rows["dog"] == rows["postman"] == {"bite": 1}
    assert rows["street"] == rows["the"] == {}


def test_the_postman_with_linked_contexts():
    rows = by_word(POSTMAN, kind="linked")
    assert rows["dog"] == {"nsubj-of:bite": 1}
    assert rows["postman"] == {"obj-of:bite": 1}
    assert rows["street"] == {"obl:on-of:bite": 1}
    assert rows["bite"] == {"nsubj:dog": 1, "obj:postman": 1, "obl:on:street": 1}
    assert rows["on"] == rows["the"] == {}


def test_the_dog_in_the_park():
    """The lecture counts within each sentence, and has no column for `put`."""
    ids = np.insert(PARK.ids, 6, SENTENCE)
    tags = np.insert(PARK.annotation.tags, 6, 0)
    ids.flags.writeable = tags.flags.writeable = False
    annotation = replace(PARK.annotation, tags=tags)
    store = replace(PARK, ids=ids, annotation=annotation, meta={"boundary": "sentence"})
    lecture = {"bark": 2, "park": 1, "owner": 1, "leash": 1}
    assert by_word(store, kind="content", size=10)["dog"] == lecture | {"put": 1}
    narrow = {"bark/VERB": 1, "park/NOUN": 1, "owner/NOUN": 1, "put/VERB": 1, "leash/NOUN": 1}
    assert by_word(store, kind="pos", size=2)["dog"] == narrow
    assert by_word(store, kind="content", size=1)["since"] == {"leash": 1, "bark": 1}


@pytest.mark.parametrize("kind", KINDS)
@given(store=stores, options=options)
def test_words_equal_a_plain_loop(kind, store, options):
    contexts = Contexts(kind=kind, **options)
    matrix = counted(store, contexts)
    assert_same_rows(labelled(store, contexts, matrix), slow_rows(store, contexts))
    if contexts.symmetric:
        np.testing.assert_allclose(matrix.to_scipy().toarray(), matrix.to_scipy().T.toarray())


@pytest.mark.parametrize("kind", KINDS)
@given(store=stores, options=options, width=st.integers(1, 3), seed=st.integers(0, 1000))
def test_phrases_and_rare_words_equal_a_plain_loop(kind, store, options, width, seed):
    contexts, rng = Contexts(kind=kind, **options), np.random.default_rng(seed)
    tokens = np.flatnonzero(store.ids >= 0)
    nearby = rng.integers(len(tokens), size=(8, 1)) + rng.integers(7, size=(8, width))
    positions, rows = tokens[nearby % len(tokens)], rng.integers(3, size=8)
    found = count_occurrences(store, contexts, rows, positions, 4, threads=1)
    targets = [[*map(set, positions[rows == row].tolist())] for row in range(4)]
    assert_same_rows(labelled(store, contexts, found), slow_rows(store, contexts, targets))


@pytest.mark.parametrize("min_count", [2, 4])
def test_rare_linked_contexts_get_no_column(monkeypatch, min_count):
    monkeypatch.setattr(count_links, "TOKENS_PER_CHUNK", 20)
    store = at_random(zipf_store(400, 8))
    contexts = Contexts(kind="linked", min_count=min_count)
    matrix = counted(store, contexts)
    assert_same_rows(labelled(store, contexts, matrix), slow_rows(store, contexts))
    assert matrix.to_scipy().sum(axis=0).min() == min_count


@pytest.mark.parametrize("kind", KINDS)
def test_same_bytes_for_any_threads_and_parts(tmp_path, monkeypatch, kind):
    store = at_random(zipf_store(20_000, 5000))
    contexts = Contexts(kind=kind, size=4, weight="harmonic", document="sentence")
    count_part(store, contexts, tmp_path / "whole", threads=1)
    monkeypatch.setattr(counting, "POSITIONS_PER_INDEX", 900)
    monkeypatch.setattr(counting, "PAIRS_PER_BLOCK", 2000)
    monkeypatch.setattr(count_links, "TOKENS_PER_CHUNK", 700)
    parts = [tmp_path / str(part) for part in range(3)]
    for part, out in enumerate(parts):
        count_part(store, contexts, out, part=part, n_parts=3, threads=3)
    for name in ("columns.int32", "values.float32"):
        joined = b"".join((part / name).read_bytes() for part in parts)
        assert joined == (tmp_path / "whole" / name).read_bytes()
    whole = SparseRows.open([tmp_path / "whole"]).to_scipy()
    tokens = np.flatnonzero((store.ids >= 0) & (store.ids < 5000))
    again = count_occurrences(store, contexts, store.ids[tokens], tokens, 5000, threads=2)
    assert (SparseRows.open(parts).to_scipy() != whole).nnz == 0
    assert (again.to_scipy() != whole).nnz == 0


def test_columns_past_the_first_few_thousand():
    words = np.random.default_rng(0).integers(5, size=10_000)
    store = store_of(np.column_stack([words, np.full(10_000, PARAGRAPH)]).ravel()[:-1], 5)
    found = counted(store, Contexts(kind="documents")).to_scipy().toarray()
    assert (found == np.eye(5)[words].T).all()


def test_a_head_with_very_many_dependents():
    store = sentence_store("eat/VERB " + " ".join(f"food{n}/NOUN/1/obj" for n in range(300)))
    assert by_word(store, kind="linked")["eat"] == {f"obj:food{n}": 1 for n in range(300)}


@pytest.mark.parametrize(("gap", "expected"), [(LONGEST_GAP, {"cat": 1}), (LONGEST_GAP + 1, {})])
def test_a_content_window_ends_at_a_long_gap(gap, expected):
    store = sentence_store("dog/NOUN " + "one/NUM " * gap + "cat/NOUN")
    assert by_word(store, kind="content")["dog"] == expected


@pytest.mark.parametrize(
    ("store", "contexts", "message"),
    [
        (store_of([0, 1], 2), {"kind": "pos"}, "context: pos needs the tags.*annotate"),
        (
            replace(POSTMAN, annotation=replace(POSTMAN.annotation, parses=None)),
            {"kind": "linked"},
            "context: linked needs the parse",
        ),
        (POSTMAN, {"kind": "linked", "min_count": 5}, "min_context_count is 5.*count of 1"),
        (POSTMAN, {"kind": "filtered", "relations": ["iobj"]}, "no 'iobj'. Choose from: amod"),
        (POSTMAN, {"kind": "linked", "relations": ["obj", "obl:on"]}, "no 'obl:on'"),
    ],
)
def test_contexts_that_the_corpus_cannot_give(tmp_path, store, contexts, message):
    with pytest.raises(UserError, match=message):
        count_part(store, Contexts(**contexts), tmp_path / "counts", threads=1)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("rows", "positions"), [([2], [0]), ([-1], [0]), ([0, 1], [0]), ([0], [8]), ([0], [[1, 99]])]
)
def test_occurrences_must_be_tokens_of_known_rows(rows, positions):
    with pytest.raises(ValueError, match="Each"):
        count_occurrences(POSTMAN, Contexts(), rows, positions, 2, threads=1)


@pytest.mark.parametrize("n_rows", [0, 2])
def test_no_occurrences_give_empty_rows(n_rows):
    found = count_occurrences(POSTMAN, Contexts(kind="linked"), [], [], n_rows, threads=1)
    assert (found.to_scipy().shape, found.n_cells) == ((n_rows, 6), 0)
