import tracemalloc

import numpy as np
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st

from lexprobe.spaces.sparse import products
from lexprobe.spaces.sparse import rows as sparse_rows
from lexprobe.spaces.sparse.rows import SparseRows, write_blocks


def stored(matrix, folder):
    rows = SparseRows.from_scipy(matrix)
    write_blocks(folder, rows.blocks, rows.n_columns)
    return SparseRows.open([folder])


@given(
    shape=st.tuples(st.integers(1, 20), st.integers(1, 60)),
    density=st.sampled_from([0, 0.05, 0.5, 1]),
    cells=st.integers(1, 100),
    threads=st.integers(1, 3),
)
def test_the_transpose_equals_scipys(tmp_path_factory, shape, density, cells, threads):
    folder = tmp_path_factory.mktemp("transpose")
    matrix = scipy.sparse.random_array(shape, density=density, dtype=np.float32, rng=cells)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sparse_rows, "CELLS_PER_BLOCK", cells)
        patch.setattr(products, "CELLS_PER_BAND", cells)
        found = products.transpose(
            stored(matrix, folder / "rows"), folder / "columns", threads
        ).to_scipy()
    expected = matrix.T.tocsr()
    assert found.shape == expected.shape
    for part in ("indptr", "indices", "data"):
        assert np.array_equal(getattr(found, part), getattr(expected, part))


def test_transposing_holds_one_band_at_a_time(tmp_path, monkeypatch):
    monkeypatch.setattr(products, "CELLS_PER_BAND", 10_000)
    products.transpose(stored(np.ones((2, 2)), tmp_path / "tiny"), tmp_path / "compiled", 1)
    matrix = stored(np.ones((500, 2000)), tmp_path / "rows")
    tracemalloc.start()
    try:
        products.transpose(matrix, tmp_path / "columns", 1)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 8 * matrix.n_cells / 10


def test_from_scipy_orders_and_joins_cells_in_a_copy():
    given = scipy.sparse.csr_array(([1.0, 2, 3, 0], [2, 0, 2, 1], [0, 4]), shape=(1, 4))
    matrix = SparseRows.from_scipy(given)
    assert [part.tolist() for part in next(matrix.every_nth_row(0, 1))] == [[0, 2], [2, 4]]
    assert (matrix.n_columns, given.indices.tolist()) == (4, [2, 0, 2, 1])
    assert matrix.to_scipy().indices.dtype == np.int32
