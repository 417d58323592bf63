"""Co-occurrence counts, one row at a time, for every kind of context.

The positions of a range of words are listed first. Each word's contexts are then summed into one
dense row, in corpus order and in float64, so no pair is ever hashed or sorted, and a row is the
same however the rows are shared out.
"""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numba.extending import overload

from lexprobe.corpus.store import TokenStore
from lexprobe.kernels.jit import kernel
from lexprobe.runtime.arrays import Float32s, Int32s, Ints
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.progress import Progress
from lexprobe.runtime.threads import map_parts, stream_parts
from lexprobe.spaces.counts.documents import Documents, add_documents, document_columns
from lexprobe.spaces.counts.links import Links, add_links, link_columns
from lexprobe.spaces.counts.row import Columns, Row, drain, empty_row
from lexprobe.spaces.counts.windows import (
    Windows,
    add_windows,
    content_columns,
    pos_columns,
    word_columns,
)
from lexprobe.spaces.sparse.rows import Block, SparseRows, ranges_of_load, write_blocks
from lexprobe.study.contexts import Contexts

POSITIONS_PER_INDEX = 1 << 24  # 128 MB per thread, and one scan of the corpus
PAIRS_PER_BLOCK = 1 << 21

# Each adds the contexts of `positions[first:stop]` to a row, and returns a bound on their number.
_ADDERS: dict[type, Callable[..., int]] = {
    Windows: add_windows,
    Links: add_links,
    Documents: add_documents,
}


class _Rows(NamedTuple):
    """Row `first + r` occurs at `positions[starts[r]:starts[r + 1]]`.

    `positions` is (occurrences, tokens in each), and an occurrence's tokens are in order.
    """

    first: int
    starts: Ints
    positions: Ints


def columns_of(store: TokenStore, contexts: Contexts, *, threads: int = 1) -> Columns:
    """The matrix's `n_columns`, and their `labels()`, such as `bite/VERB` or `nsubj-of:bite`."""
    annotation = store.annotation
    if contexts.kind == "window":
        return word_columns(store, contexts)
    if contexts.kind == "documents":
        return document_columns(store, contexts)
    if contexts.needs == "tags" and annotation:
        columns = content_columns if contexts.kind == "content" else pos_columns
        return columns(store, contexts, annotation.tags)
    if annotation and annotation.parses:
        return link_columns(store, contexts, annotation.parses, threads)
    raise UserError(
        f"context: {contexts.kind} needs the {contexts.needs} of each sentence, which the corpus "
        "lacks. Give the corpus `annotate: en_core_web_sm`, or use CoNLL-U files."
    )


def count_part(
    store: TokenStore,
    contexts: Contexts,
    out: Path,
    *,
    part: int = 0,
    n_parts: int = 1,
    threads: int,
) -> None:
    """Write one of `n_parts` ranges of rows of the word x context matrix."""
    tokens_before = np.cumsum(store.counts) - store.counts
    shares = np.array([part, part + 1]) * (int(store.counts.sum()) + 1) // n_parts
    first, stop = np.searchsorted(tokens_before, shares).tolist()
    columns = columns_of(store, contexts, threads=threads)
    blocks = _count_words(store, contexts, columns, first, stop, threads)
    write_blocks(out, blocks, columns.n_columns)


def count_rows(
    store: TokenStore, contexts: Contexts, first: int, stop: int, threads: int
) -> Iterator[Block]:
    """The rows of the words from `first` to before `stop`, counted as they are asked for."""
    columns = columns_of(store, contexts, threads=threads)
    yield from _count_words(store, contexts, columns, first, stop, threads)


def count_occurrences(
    store: TokenStore, contexts: Contexts, rows: Ints, positions: Ints, n_rows: int, *, threads: int
) -> SparseRows:
    """Counts for `n_rows` new targets, such as phrases or rare words, in the words' columns.

    Occurrence i belongs to row `rows[i]`, and `positions[i]` are its tokens in `store.ids`: one, or
    several in any order, adjacent or not. Repeat a position to pad a shorter phrase. The contexts
    are those of the tokens, each counted once, apart from the tokens themselves.
    """
    rows, positions = np.asarray(rows, dtype=np.int64), np.asarray(positions, dtype=np.int64)
    if positions.ndim == 1:
        positions = positions[:, None]
    if len(rows) != len(positions) or not ((rows >= 0) & (rows < n_rows)).all():
        raise ValueError(f"Each occurrence needs one row, from 0 to {n_rows - 1}.")
    inside = ((positions >= 0) & (positions < len(store.ids))).all()
    if not inside or (store.ids[positions] < 0).any():
        raise ValueError("Each position must be that of a token in the store.")
    positions = np.ascontiguousarray(np.sort(positions[np.argsort(rows, kind="stable")], axis=1))
    columns = columns_of(store, contexts, threads=threads)
    parts = _in_blocks(contexts, 0, np.bincount(rows, minlength=n_rows), positions)
    blocks = map_parts(lambda part: _count(contexts, columns, part), parts, threads)
    return SparseRows(blocks, columns.n_columns)


def _count_words(
    store: TokenStore, contexts: Contexts, columns: Columns, first: int, stop: int, threads: int
) -> Iterator[Block]:
    counts = store.counts[first:stop]
    n_tokens = int(counts.sum())
    progress = Progress("Counting", n_tokens)

    def index(rows: tuple[int, int]) -> list[_Rows]:
        own = counts[slice(*rows)]
        positions = np.empty(own.sum(), dtype=np.int64)
        _list_positions(store.ids, first + rows[0], np.cumsum(own) - own, positions)
        return _in_blocks(contexts, first + rows[0], own, positions.reshape(-1, 1))

    def count(rows: _Rows) -> Block:
        block = _count(contexts, columns, rows)
        progress.advance(int(rows.starts[-1] - rows.starts[0]))
        return block

    ranges = ranges_of_load(counts, min(POSITIONS_PER_INDEX, n_tokens // threads + 1))
    for wave in range(0, len(ranges), threads):
        indexed = map_parts(index, ranges[wave : wave + threads], threads)
        yield from stream_parts(count, [rows for group in indexed for rows in group], threads)
        del indexed  # or two waves would be in memory at once


def _in_blocks(contexts: Contexts, first: int, counts: Ints, positions: Ints) -> list[_Rows]:
    starts = np.concatenate([[0], np.cumsum(counts)])
    return [
        _Rows(first + low, starts[low : high + 1], positions)
        for low, high in ranges_of_load(counts * 2 * contexts.size, PAIRS_PER_BLOCK)
    ]


def _count(contexts: Contexts, columns: Columns, rows: _Rows) -> Block:
    pairs = np.diff(rows.starts) * rows.positions.shape[1] * 2 * contexts.size
    room = int(np.minimum(pairs, columns.n_columns).sum())
    row = empty_row(columns.n_columns)
    return Block(rows.first, *_sum_rows(columns.finder, rows.starts, rows.positions, row, room))


@kernel
def _list_positions(ids: Int32s, first_word: int, cursors: Ints, positions: Ints) -> None:
    for position in range(len(ids)):
        row = np.uint64(ids[position] - first_word)  # what lies below the range wraps to above it
        if row < np.uint64(len(cursors)):
            positions[cursors[row]] = position
            cursors[row] += 1


def _add_contexts(finder: Any, positions: Ints, first: int, stop: int, row: Row) -> int:
    return _ADDERS[type(finder)](finder, positions, first, stop, row)


@overload(_add_contexts, strict=False)  # type: ignore[untyped-decorator]
def _choose_when_compiling(finder: Any, positions: Any, first: Any, stop: Any, row: Any) -> Any:
    adder = _ADDERS[finder.instance_class]
    return lambda finder, positions, first, stop, row: adder(finder, positions, first, stop, row)


@kernel
def _sum_rows(
    finder: Any, starts: Ints, positions: Ints, row: Row, room: int
) -> tuple[Ints, Int32s, Float32s]:
    columns, values = np.empty(room, dtype=np.int32), np.empty(room, dtype=np.float32)
    cell_starts = np.zeros(len(starts), dtype=np.int64)
    for n in range(len(starts) - 1):
        n_added = _add_contexts(finder, positions, starts[n], starts[n + 1], row)
        needed = cell_starts[n] + min(n_added, len(row.sums))
        if needed > len(columns):  # a token may have any number of dependents
            columns = np.concatenate((columns, np.empty(needed, dtype=np.int32)))
            values = np.concatenate((values, np.empty(needed, dtype=np.float32)))
        cell_starts[n + 1] = drain(row, columns, values, cell_starts[n])
    return cell_starts, columns[: cell_starts[-1]], values[: cell_starts[-1]]
