import bz2
import subprocess
import sys
import tracemalloc
from collections import Counter

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.corpora import (
    DOCUMENT,
    entries,
    files_of,
    sharded_store_of,
    spelled,
    store_of,
    write,
)

from lexprobe.corpus.build import build_store
from lexprobe.corpus.store import Break
from lexprobe.corpus.storing import shards
from lexprobe.corpus.storing.merge import create_ids, write_ids
from lexprobe.corpus.storing.parts import Part
from lexprobe.corpus.tokens.type_table import TypeTable
from lexprobe.corpus.words.forms import lookup_forms
from lexprobe.runtime.errors import UserError
from lexprobe.study.corpora import CorpusSettings


def zipf_text(n_tokens, seed=0):
    rng = np.random.default_rng(seed)
    gaps = rng.choice([" ", " ", " ", ". ", "\n", "\r\n\r\n", " — "], n_tokens)
    return "".join(
        f"Wé{rank}{gap}" for rank, gap in zip(rng.zipf(1.3, n_tokens), gaps, strict=True)
    )


def test_words_are_ranked_and_rare_ones_keep_their_places(tmp_path):
    text = write(tmp_path / "a.txt", "The cat. The dog\nsat\n \nDog, the end")
    store = store_of(tmp_path, text, min_count=2, keep=["End", "absent"], boundary="line")
    assert (store.words, store.counts.tolist()) == (["the", "dog", "end"], [3, 2, 1])
    assert store.rare_words == ["cat", "sat"]
    assert spelled(store) == "the cat . the dog / sat | dog the end #"
    assert (store.meta["n_tokens"], store.stop) == (8, Break.LINE)


def test_lemmas_pool_their_counts_and_rated_words_find_them(tmp_path):
    text = write(tmp_path / "a.txt", "Mice ran. A mouse runs, running. She listens")
    store = store_of(tmp_path, text, form="lemma", min_count=2, keep="listened (to)")
    assert dict(zip(store.words, store.counts, strict=True)) == {"run": 3, "mouse": 2, "listen": 1}
    assert lookup_forms("Ran", store.meta["normalising"]) == ["run"]


def test_case_can_be_kept_or_folded_the_turkish_way(tmp_path):
    text = write(tmp_path / "a.txt", "Irmak İz")
    assert store_of(tmp_path, text, lowercase=False).words == ["Irmak", "İz"]
    assert store_of(tmp_path, text, language="tr").words == ["ırmak", "iz"]


def test_the_digest_follows_content_and_boundary_but_not_names(tmp_path):
    def digest(name, text, **more):
        return store_of(tmp_path, write(tmp_path / name, text), **more).meta["digest"]

    assert digest("a", "x y x y") == digest("b", "X, y x y\n")
    others = [digest("a", "x y y x"), digest("a", "x z x z"), digest("a", "x y x y", min_count=2)]
    assert len({*others, digest("a", "x y x y", boundary="line")}) == 4


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=30)
@given(
    st.lists(st.sampled_from([*"aB \n\r.-'é中\u2003\u0301", "\n\n", " \n"]), max_size=40),
    st.integers(3, 20),
)
def test_any_split_of_a_file_gives_the_same_bytes(tmp_path, characters, shard_bytes):
    text = write(tmp_path / "a.txt", "".join(characters) + " end")
    split, _ = sharded_store_of(tmp_path, text, shard_bytes)
    assert files_of(split) == files_of(store_of(tmp_path, text))


def test_threads_parts_and_shards_change_no_byte(tmp_path, monkeypatch):
    for index, size in enumerate([20_000, 0, 3, 5_000]):
        write(tmp_path / "texts" / f"{index}.txt", zipf_text(size, index))
    whole = store_of(tmp_path, tmp_path / "texts", min_count=3)
    monkeypatch.setattr(shards, "PART_BYTES", 4_000)
    split, n_shards = sharded_store_of(tmp_path, tmp_path / "texts", 50_000, min_count=3)
    threaded = store_of(tmp_path, tmp_path / "texts", min_count=3, threads=3)
    assert n_shards > 3
    assert files_of(whole) == files_of(split) == files_of(threaded)


@pytest.mark.parametrize("n_streams", [1, 7])
def test_bzip2_is_read_from_the_middle(tmp_path, n_streams):
    text = zipf_text(60_000).encode()
    size = len(text) // n_streams + 1
    streams = [bz2.compress(text[at : at + size], 1) for at in range(0, len(text), size)]
    packed = write(tmp_path / "a.bz2", b"".join(streams) + bz2.compress(b""))
    split, n_shards = sharded_store_of(tmp_path, packed, 60_000)
    assert n_shards > 4
    assert files_of(split) == files_of(store_of(tmp_path, write(tmp_path / "a.txt", text)))


@pytest.mark.parametrize("damage", ["cut", "flipped", "marker"])
def test_damage_to_bzip2_is_found_from_the_middle_too(tmp_path, damage):
    stream = bz2.compress(zipf_text(60_000).encode(), 1)  # more than is read to judge its lines
    last = {
        "cut": stream[:-20],
        "flipped": stream[:999] + bytes([stream[999] ^ 1]) + stream[1000:],
        "marker": stream[:5] + b"?" + stream[6:],
    }[damage]
    with pytest.raises(UserError, match=r"a\.bz2.*cut short or damaged"):
        sharded_store_of(tmp_path, write(tmp_path / "a.bz2", stream + last), 60_000)


@pytest.mark.parametrize("max_tokens", [1, 777, 2000, 9999])
def test_max_tokens_takes_the_start_of_the_corpus(tmp_path, max_tokens):
    text = write(tmp_path / "a.txt", zipf_text(2000))
    store, _ = sharded_store_of(tmp_path, text, 3000, max_tokens=max_tokens)
    whole = entries(store_of(tmp_path, text))
    tokens = [entry for entry in whole if isinstance(entry, str)][:max_tokens]
    assert entries(store) == [*whole[: len(store.ids) - 1], DOCUMENT]
    assert list(zip(store.words, store.counts, strict=True)) == Counter(tokens).most_common()


def test_one_huge_line_takes_little_memory_and_counts_pass_float32(tmp_path):
    times = 2**24 + 1
    text = write(tmp_path / "a.txt", b"a " * times + b"b")
    store_of(tmp_path, write(tmp_path / "warm.txt", "compile the kernels"))
    tracemalloc.start()
    store = store_of(tmp_path, text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert store.counts.tolist() == [times, 1]
    assert store.ids[-3:].tolist() == [0, 1, DOCUMENT]
    assert peak < store.ids.nbytes * 0.75


def test_counts_and_offsets_stay_right_past_two_to_the_31(tmp_path):
    table = TypeTable()
    table.add_lines(b"a\na\n", np.array([2**31, 2**31 + 1]))
    assert table.counts.tolist() == [2**32 + 1]

    huge = Part(tmp_path, 0, n_entries=2**31 + 5, break_after=2)  # left as a hole in the file
    last = Part(tmp_path, 1, n_entries=3, break_after=15)
    np.array([1, -1, 0], np.int32).tofile(last.file("ids"))
    offsets = create_ids(tmp_path / "ids.npy", [huge, last])
    write_ids(tmp_path / "ids.npy", offsets[1], last, np.array([8, 9], np.int32))
    ids = np.load(tmp_path / "ids.npy", mmap_mode="r")
    assert ids[2**31 + 6 :].tolist() == [9, -1, 8, -15]


@pytest.mark.parametrize(
    ("text", "more", "message"),
    [
        ("", {}, r"a\.txt holds no words"),
        (" ... \n\n", {}, r"a\.txt holds no words"),
        ("a b a", {"min_count": 3, "keep": "b"}, r"`min_count: 3`.*'a', occurs 2 times"),
        ("a b a", {"form": "lemma", "language": "xx"}, "no lemmas for `language: xx`"),
    ],
)
def test_a_corpus_without_a_vocabulary_is_refused_and_leaves_nothing(tmp_path, text, more, message):
    corpus = CorpusSettings(path=write(tmp_path / "a.txt", text), **more)
    with pytest.raises(UserError, match=message):
        build_store(corpus, tmp_path / "store", threads=2)
    assert [path.name for path in tmp_path.iterdir()] == ["a.txt"]


def test_planning_imports_no_numpy():
    program = "import sys, lexprobe.corpus.plan; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
