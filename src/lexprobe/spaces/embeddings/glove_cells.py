"""GloVe's training file: the counts, cut into a grid of blocks and shuffled within each.

Word w is number `w // n_bands` of band `w % n_bands`, which spreads the frequent words evenly.
A block holds the cells of one band of words and one band of contexts.
"""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lexprobe.kernels.chance import draw_below, stream_key
from lexprobe.kernels.jit import kernel
from lexprobe.runtime.arrays import Float32s, Int32s, Ints
from lexprobe.runtime.progress import Progress
from lexprobe.runtime.threads import stream_parts
from lexprobe.spaces.sparse.rows import SparseRows, mapped
from lexprobe.study.models import GloveSettings

CELL = np.dtype([("word", "u2"), ("context", "u2"), ("log_count", "f4"), ("weight", "f4")])
WORDS_PER_BAND = 640  # two bands stay in the cache, and a block uses each vector many times
FEWEST_BANDS, MOST_BANDS = 16, 1024

Cells = np.ndarray[Any, Any]


class Grid(NamedTuple):
    """Block (i, j) is `cells[starts[i, j]:starts[i, j + 1]]`."""

    cells: Cells
    starts: Ints


def n_bands_for(n_words: int) -> int:
    return min(n_words, MOST_BANDS, max(FEWEST_BANDS, n_words // WORDS_PER_BAND))


def write_grid(counts: SparseRows, settings: GloveSettings, path: Path, threads: int) -> Grid:
    n_bands = n_bands_for(counts.n_rows)
    words = np.arange(counts.n_rows, dtype=np.int32)
    places, bands = np.divmod(words, np.int32(n_bands))

    def arrange(band: int) -> tuple[Cells, Ints]:
        columns, values = zip(*counts.every_nth_row(band, n_bands), strict=True)
        row_ends = np.cumsum([len(row) for row in columns])
        count = np.concatenate(values)
        weight = np.minimum(count / np.float32(settings.x_max), 1) ** np.float32(settings.alpha)
        cells = np.empty(len(count), dtype=CELL)
        contexts, key = np.concatenate(columns), stream_key(settings.seed, band)
        starts = _deal(cells, row_ends, contexts, np.log(count), weight, bands, places, key)
        return cells, starts

    progress = Progress("Shuffling counts", n_bands)
    all_starts, n_written = [], 0
    with path.open("wb") as out:
        for cells, starts in stream_parts(arrange, range(n_bands), threads):
            out.write(cells.data)
            all_starts.append(n_written + starts)
            n_written += len(cells)
            progress.advance()
    return Grid(mapped(path, CELL), np.array(all_starts))


@kernel
def _deal(
    cells: Cells,
    row_ends: Ints,
    contexts: Int32s,
    log_counts: Float32s,
    weights: Float32s,
    bands: Int32s,
    places: Int32s,
    key: int,
) -> Ints:
    """Deal one band's cells to their blocks, each at a random place (inside-out Fisher-Yates)."""
    starts = np.zeros(bands.max() + 2, dtype=np.int64)
    for context in contexts:
        starts[bands[context] + 1] += 1
    starts = np.cumsum(starts)
    sizes = np.zeros_like(starts)
    word = 0
    for n, context in enumerate(contexts):
        while n >= row_ends[word]:
            word += 1
        block = bands[context]
        place = starts[block] + draw_below(key, n, sizes[block] + 1)
        cells[starts[block] + sizes[block]] = cells[place]
        sizes[block] += 1
        cell = cells[place]
        cell["word"], cell["context"] = word, places[context]
        cell["log_count"], cell["weight"] = log_counts[n], weights[n]
    return starts
