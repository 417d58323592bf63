"""Distinct strings, numbered in order of arrival, without a Python object for each."""

import numpy as np

from lexprobe.corpus.tokens import scan
from lexprobe.runtime.arrays import Bytes, Int32s, Ints

_LINES_AT_ONCE = 1 << 16


def padded(text: bytes) -> Bytes:
    return np.frombuffer(text + bytes(scan.PADDING), np.uint8)


class TypeTable:
    """Lists of strings go in and out as `lines`: UTF-8 with a line feed after each."""

    def __init__(self, capacity: int = 1 << 17) -> None:
        self._size = np.zeros(1, np.int64)
        self._slots = np.zeros(2 * capacity, np.int32)
        self._records = np.zeros((capacity, 4), np.int64)
        self._spellings = np.empty(16 * capacity, np.uint8)

    def __len__(self) -> int:
        return int(self._size[0])

    @property
    def counts(self) -> Ints:
        """How often each type has been added. Writable, until the next addition."""
        return self._records[: len(self), scan.COUNT]

    def add(self, text: Bytes, starts: Int32s, sizes: Int32s) -> Int32s:
        """The type of each token of a padded text. Negative sizes pass through."""
        ids = np.empty(len(starts), np.int32)
        done = 0
        while True:
            table = self._slots, self._records, self._spellings, self._size
            done += scan.look_up(text, starts[done:], sizes[done:], ids[done:], *table)
            if done == len(ids):
                return ids
            self._grow()

    def add_lines(self, lines: bytes, counts: Ints) -> Int32s:
        """The type of each line, which counts as seen `counts` times."""
        text = padded(lines)
        ends = np.flatnonzero(text == ord("\n"))
        sizes = np.diff(ends, prepend=-1) - 1
        starts = ends - sizes
        ids = np.empty(len(ends), np.int32)
        for first in range(0, len(ends), _LINES_AT_ONCE):  # so that offsets fit 32 bits
            batch, base = slice(first, first + _LINES_AT_ONCE), starts[first]
            offsets = (starts[batch] - base).astype(np.int32)
            ids[batch] = self.add(text[base:], offsets, sizes[batch].astype(np.int32))
        np.add.at(self.counts, ids, counts - 1)
        return ids

    def lines(self, chosen: Ints | None = None) -> bytes:
        """The chosen types, or all."""
        offsets = self._offsets()
        if chosen is None:
            return self._spellings[: offsets[-1]].tobytes()
        lines = np.empty(np.diff(offsets)[chosen].sum(), np.uint8)
        scan.gather(self._spellings, self._records, chosen, lines)
        return lines.tobytes()

    def beyond_ascii(self) -> Ints:
        """The types that hold a character outside ASCII, once for each such character."""
        offsets = self._offsets()
        places = np.flatnonzero(self._spellings[: offsets[-1]] >= 0xC0)
        return np.searchsorted(offsets, places, "right") - 1

    def n_characters(self) -> int:
        """Of all that has been added, each type as often as its count."""
        offsets = self._offsets()
        continuing = np.flatnonzero(self._spellings[: offsets[-1]] & 0xC0 == 0x80)
        owners = np.searchsorted(offsets, continuing, "right") - 1
        return int((np.diff(offsets) - 1) @ self.counts - self.counts[owners].sum())

    def _offsets(self) -> Ints:
        return self._records[: len(self) + 1, scan.START]

    def _grow(self) -> None:
        if len(self) + 1 < len(self._records):
            self._spellings = np.concatenate([self._spellings, np.empty_like(self._spellings)])
            return
        records = np.zeros((2 * len(self._records), 4), np.int64)
        records[: len(self._records)] = self._records
        self._records = records
        self._slots = np.zeros(2 * len(self._slots), np.int32)
        scan.fill_slots(self._slots, self._records[: len(self)])
