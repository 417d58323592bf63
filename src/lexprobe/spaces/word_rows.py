"""From words to the rows of a space."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lexprobe.runtime.arrays import Ints
from lexprobe.spaces.lookup import find_entries
from lexprobe.spaces.space import Space

UNKNOWN = -1
"""The row of a word that has no vector."""


def rows_of(words: Sequence[str], space: Space, case: str = "nearest") -> Ints:
    """Each word's row, or `UNKNOWN`. `case` is a benchmark's setting of that name."""
    unique = dict.fromkeys(words)
    if case == "ignore":
        first = {caseless(word): word for word in reversed(space.words)}
        spellings = {word: first.get(caseless(word), word) for word in unique}
    else:
        spellings = {word: word for word in unique if case != "exact" or word in space.rows}
    entries = find_entries(list(spellings.values()), space, keep_case=case != "nearest")
    found = zip(spellings, entries, strict=True)
    rows = {word: space.rows[entry] for word, entry in found if entry is not None}
    return np.array([rows.get(word, UNKNOWN) for word in words], np.int64)


def caseless(word: str) -> str:
    return unicodedata.normalize("NFC", word).upper()


def top_words(space: Space, n_words: int | None) -> Space:
    if n_words is None or n_words >= len(space.words):
        return space
    if isinstance(space.vectors, np.ndarray):  # a view, where `subset` would copy
        words, vectors = space.words[:n_words], space.vectors[:n_words]
        counts = None if space.counts is None else space.counts[:n_words]
        return replace(space, words=words, vectors=vectors, counts=counts)
    return space.subset(np.arange(n_words))
