from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.stores import PARAGRAPH, SENTENCE, slow_counts, store_of, zipf_store

from lexprobe.spaces.counts import counting
from lexprobe.spaces.counts.counting import count_part
from lexprobe.spaces.sparse.rows import SparseRows
from lexprobe.study.contexts import Contexts


def count(store, folder, size, weight="flat", n_parts=1, threads=1):
    parts = [folder / str(part) for part in range(n_parts)]
    for part, out in enumerate(parts):
        window = Contexts(size=size, weight=weight)
        count_part(store, window, out, part=part, n_parts=n_parts, threads=threads)
    return SparseRows.open(parts).to_scipy().toarray()


@given(
    ids=st.lists(st.sampled_from([0, 0, 1, 2, 3, 4, 5, SENTENCE, PARAGRAPH]), max_size=60),
    size=st.integers(1, 8),
    weight=st.sampled_from(["flat", "harmonic"]),
    boundary=st.sampled_from(["sentence", "paragraph", "document"]),
    n_parts=st.integers(1, 6),
)
def test_counts_equal_a_plain_loop(tmp_path_factory, ids, size, weight, boundary, n_parts):
    store = store_of(ids, 4, boundary)
    found = count(store, tmp_path_factory.mktemp("counts"), size, weight, n_parts)
    np.testing.assert_allclose(found, slow_counts(store, size, weight), rtol=1e-6)


def test_counts_do_not_depend_on_the_split(tmp_path, monkeypatch):
    store = zipf_store(5000, 200)
    whole = count(store, tmp_path / "whole", 10, "harmonic")
    monkeypatch.setattr(counting, "POSITIONS_PER_INDEX", 300)
    monkeypatch.setattr(counting, "PAIRS_PER_BLOCK", 500)
    assert (count(store, tmp_path / "split", 10, "harmonic", 7, threads=3) == whole).all()
    np.testing.assert_allclose(whole, slow_counts(store, 10, "harmonic"), rtol=1e-6)


def test_a_count_goes_on_growing_past_two_to_the_24(tmp_path):
    n_tokens = 5_000_000
    found = count(store_of(np.zeros(n_tokens, dtype=np.int32), 1), tmp_path, 2)
    assert found[0, 0] == 4 * n_tokens - 6 > 2**24


@pytest.mark.slow
def test_positions_past_two_to_the_31(tmp_path):
    ids = np.memmap(tmp_path / "sparse", dtype=np.int32, mode="w+", shape=2**31 + 1000)
    ids[2**31 + 500 : 2**31 + 504] = [1, 2, 1, PARAGRAPH]
    ids = np.asarray(np.memmap(tmp_path / "sparse", dtype=np.int32, mode="r"))
    store = replace(store_of([], 3), ids=ids, counts=np.array([len(ids) - 4, 2, 1]))
    count_part(
        store, Contexts(size=2, weight="flat"), tmp_path / "rest", part=1, n_parts=2, threads=1
    )
    rows = SparseRows.open([tmp_path / "rest"]).every_nth_row(0, 1)
    assert [dict(zip(*row, strict=True)) for row in rows] == [{0: 2, 1: 2, 2: 2}, {0: 1, 1: 2}]
