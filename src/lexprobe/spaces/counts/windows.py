"""Windows of words, of content words, and of content words with their class."""

from typing import NamedTuple

import numpy as np

from lexprobe.corpus.annotation import TAGS
from lexprobe.corpus.store import TokenStore
from lexprobe.kernels.jit import lean_kernel
from lexprobe.kernels.simd import prefetch
from lexprobe.runtime.arrays import Bools, Bytes, Floats, Int32s, Ints
from lexprobe.spaces.counts.row import OCCURRENCES_AHEAD, Columns, Row, add
from lexprobe.study.contexts import CONTENT_TAGS, Contexts

# Each token of a table of numbers would otherwise search all of it for a content word.
LONGEST_GAP = 200


class Windows(NamedTuple):
    """With `tags`, a token's column is `table[word, classes[tag]]`; class 0 has none.

    Without, it is the word itself. A window passes over `longest_gap` entries in a row at most.
    """

    ids: Int32s
    n_words: int
    stop: int
    weights: Floats
    n_left: int
    n_right: int
    longest_gap: int
    tags: Bytes
    classes: Bytes
    table: Int32s


def word_columns(store: TokenStore, contexts: Contexts) -> Columns:
    no_tags = np.frombuffer(b"", dtype=np.uint8)  # read-only as real ones are, or Numba recompiles
    unused = np.empty(0, dtype=np.uint8), np.empty((0, 0), dtype=np.int32)
    windows = Windows(*_extent(store, contexts), len(store.ids), no_tags, *unused)
    return Columns(len(store.words), store.words.copy, windows)


def content_columns(store: TokenStore, contexts: Contexts, tags: Bytes) -> Columns:
    """One column for each word, which is empty if the word is never a content word."""
    classes = np.isin(TAGS, CONTENT_TAGS).astype(np.uint8)
    table = np.full((len(store.words), 2), -1, dtype=np.int32)
    table[:, 1] = np.arange(len(store.words))
    windows = Windows(*_extent(store, contexts), LONGEST_GAP, tags, classes, table)
    return Columns(len(store.words), store.words.copy, windows)


def pos_columns(store: TokenStore, contexts: Contexts, tags: Bytes) -> Columns:
    """One column for each word and content class that the corpus has together."""
    classes = np.zeros(len(TAGS), dtype=np.uint8)
    classes[[TAGS.index(tag) for tag in CONTENT_TAGS]] = np.arange(1, len(CONTENT_TAGS) + 1)
    found = np.zeros((len(store.words), len(CONTENT_TAGS) + 1), dtype=np.bool_)
    _mark_classes(store.ids, tags, classes, found)
    found[:, 0] = False
    table = np.full(found.shape, -1, dtype=np.int32)
    table[found] = np.arange(found.sum())

    def labels() -> list[str]:
        pairs = np.argwhere(found[:, 1:]).tolist()
        return [f"{store.words[word]}/{CONTENT_TAGS[tag]}" for word, tag in pairs]

    windows = Windows(*_extent(store, contexts), LONGEST_GAP, tags, classes, table)
    return Columns(int(found.sum()), labels, windows)


def _extent(store: TokenStore, contexts: Contexts) -> tuple[Int32s, int, int, Floats, int, int]:
    distances = np.arange(1, contexts.size + 1)
    weights = {
        "flat": np.ones(contexts.size),
        "harmonic": 1 / distances,
        "linear": distances[::-1] / contexts.size,
    }[contexts.weight]
    n_left = 0 if contexts.side == "right" else contexts.size
    n_right = 0 if contexts.side == "left" else contexts.size
    return store.ids, len(store.words), store.stop, weights, n_left, n_right


@lean_kernel
def _mark_classes(ids: Int32s, tags: Bytes, classes: Bytes, found: Bools) -> None:
    for position in range(len(ids)):
        if 0 <= ids[position] < len(found):
            found[ids[position], classes[tags[position]]] = True


@lean_kernel
def add_windows(windows: Windows, positions: Ints, first: int, stop: int, row: Row) -> int:
    if len(windows.tags) == 0 and positions.shape[1] == 1:
        _add_plain_windows(windows, positions, first, stop, row)
    else:
        _add_any_windows(windows, positions, first, stop, row)
    return int((stop - first) * positions.shape[1] * (windows.n_left + windows.n_right))


@lean_kernel
def _add_plain_windows(windows: Windows, positions: Ints, first: int, stop: int, row: Row) -> None:
    """The common case, with nothing in its loop that it can do without."""
    ids, weights, sums, seen = windows.ids, windows.weights, row.sums, row.seen
    row.groups[:] = -1
    for occurrence in range(first, stop):
        ahead = positions[np.uint64(min(occurrence + OCCURRENCES_AHEAD, len(positions) - 1)), 0]
        prefetch(ids, ahead - 8)
        prefetch(ids, ahead + 8)
        target = positions[np.uint64(occurrence), 0]
        for direction in range(-1, 2, 2):
            position = target + direction
            distance, size = 0, windows.n_left if direction < 0 else windows.n_right
            while distance < size and np.uint64(position) < np.uint64(len(ids)):
                word = ids[np.uint64(position)]
                position += direction
                if np.uint64(word) < np.uint64(windows.n_words):
                    sums[np.uint64(word)] += weights[np.uint64(distance)]
                    seen[np.uint64(word >> 6)] |= 1 << (word & 63)
                    distance += 1
                elif word < 0 and -word & windows.stop:
                    break


@lean_kernel
def _add_any_windows(windows: Windows, positions: Ints, first: int, stop: int, row: Row) -> None:
    """Windows grow into each gap of a phrase from both ends in turn, until they meet.

    So a context counts once, at its distance from the nearest of the phrase's tokens.
    """
    width = positions.shape[1]
    for occurrence in range(first, stop):
        ahead = positions[min(occurrence + OCCURRENCES_AHEAD, len(positions) - 1), 0]
        prefetch(windows.ids, ahead - 8)
        prefetch(windows.ids, ahead + 8)
        prefetch(windows.tags, ahead)
        for gap in range(width + 1):
            low = positions[occurrence, gap - 1] if gap > 0 else -1
            high = positions[occurrence, gap] if gap < width else len(windows.ids)
            rightwards = gap > 0 and windows.n_right > 0
            leftwards = gap < width and windows.n_left > 0
            for weight in windows.weights:
                if rightwards:
                    low, column = _next_context(windows, low, 1, high)
                    rightwards = column >= 0
                    if rightwards:
                        add(row, column, weight)
                if leftwards:
                    high, column = _next_context(windows, high, -1, low)
                    leftwards = column >= 0
                    if leftwards:
                        add(row, column, weight)
                if not (rightwards or leftwards):
                    break


@lean_kernel
def _next_context(windows: Windows, start: int, direction: int, limit: int) -> tuple[int, int]:
    """The position and column of the next context short of `limit`, or else `start` and -1."""
    position = start
    for _ in range(min(abs(limit - start) - 1, windows.longest_gap + 1)):
        position += direction
        word = windows.ids[np.uint64(position)]
        if np.uint64(word) < np.uint64(windows.n_words):
            if len(windows.tags) == 0:
                return position, word
            word_class = windows.classes[windows.tags[np.uint64(position)]]
            if word_class:
                return position, windows.table[np.uint64(word), word_class]
        elif word < 0 and -word & windows.stop:
            break
    return start, -1
