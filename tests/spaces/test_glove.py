import numpy as np
from support.stores import slow_counts, zipf_store

from lexprobe.spaces.counts.counting import count_part
from lexprobe.spaces.embeddings.glove import diagonal_order, initial_state
from lexprobe.spaces.embeddings.glove_cells import write_grid
from lexprobe.spaces.sparse.rows import SparseRows
from lexprobe.spaces.train import train_space
from lexprobe.study.models import GloveSettings

N_WORDS = 45
SETTINGS = GloveSettings(dim=21, window=4, epochs=4, x_max=5, learning_rate=0.4)


def grid_of(store, folder):
    count_part(store, SETTINGS.counting(), folder / "counts", threads=1)
    return write_grid(SparseRows.open([folder / "counts"]), SETTINGS, folder / "cells", 2)


def block(grid, band, other):
    n_bands = len(grid.starts)
    for word, context, *_ in grid.cells[grid.starts[band, other] : grid.starts[band, other + 1]]:
        yield int(word) * n_bands + band, int(context) * n_bands + other


def test_the_grid_holds_each_cell_once_in_shuffled_order(tmp_path):
    store = zipf_store(2000, N_WORDS)
    grid = grid_of(store, tmp_path)
    blocks = [list(block(grid, *bands)) for bands in np.ndindex(len(grid.starts), len(grid.starts))]
    expected = list(zip(*np.nonzero(slow_counts(store, 4, "harmonic")), strict=True))
    assert sorted(cell for cells in blocks for cell in cells) == expected
    assert np.mean([cells == sorted(cells) for cells in blocks]) < 0.3


def test_training_equals_cell_by_cell_adagrad(tmp_path):
    store = zipf_store(2000, N_WORDS)
    counts, grid = slow_counts(store, 4, "harmonic"), grid_of(store, tmp_path)
    n_bands, rate = len(grid.starts), SETTINGS.learning_rate
    start = initial_state(N_WORDS, n_bands, SETTINGS)[0][:, :21].astype(np.float64)
    # From band by band to word by word.
    vectors = start.reshape(2, n_bands, -1, 21).swapaxes(1, 2).reshape(2, -1, 21)[:, :N_WORDS]
    biases, (squares, bias_squares) = np.zeros((2, N_WORDS)), np.ones((2, 2, N_WORDS))
    for epoch in range(SETTINGS.epochs):
        for shift in diagonal_order(n_bands, SETTINGS.seed, epoch):
            for band in range(n_bands):
                for cell in block(grid, band, (band + shift) % n_bands):
                    pair = [0, 1], list(cell)
                    fit = vectors[pair].prod(axis=0).sum() + biases[pair].sum()
                    error = min(1, counts[cell] / 5) ** 0.75 * (fit - np.log(counts[cell]))
                    steps = rate * error * vectors[pair][::-1]
                    vectors[pair] -= steps / np.sqrt(squares[pair])[:, None]
                    squares[pair] += (steps**2).mean(axis=1)
                    biases[pair] -= error / np.sqrt(bias_squares[pair])
                    bias_squares[pair] += error**2

    space = train_space(store, SETTINGS, tmp_path / "space", threads=2)
    assert np.abs(vectors).max() > 10 * np.abs(start).max()
    np.testing.assert_allclose(space.vectors, vectors.sum(axis=0), atol=2e-3)
