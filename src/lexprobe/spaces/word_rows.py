"""From words to the rows of a space."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from lexprobe.corpus.words.word_table import WordTable
from lexprobe.runtime.arrays import Ints
from lexprobe.spaces.lookup import find_entries
from lexprobe.spaces.space import Space

UNKNOWN = -1
"""The row of a word that has no vector."""


def row_finder(table: WordTable, space: Space) -> Callable[[Sequence[str]], Ints]:
    """A function from some of the table's words to their rows, or `UNKNOWN`."""
    found = zip(table.words, find_entries(table, space), strict=True)
    rows = {word: space.rows[entry] for word, entry in found if entry is not None}
    return lambda words: np.array([rows.get(word, UNKNOWN) for word in words], np.int64)


def top_words(space: Space, n_words: int | None) -> Space:
    if n_words is None or n_words >= len(space.words):
        return space
    if isinstance(space.vectors, np.ndarray):  # a view, where `subset` would copy
        words, vectors = space.words[:n_words], space.vectors[:n_words]
        counts = None if space.counts is None else space.counts[:n_words]
        return replace(space, words=words, vectors=vectors, counts=counts)
    return space.subset(np.arange(n_words))
