"""Where the fields of CoNLL-U lines are, without a Python object for each."""

import numpy as np
from numpy import uint64 as index

from lexprobe.corpus.tokens.type_table import TypeTable, padded
from lexprobe.kernels.jit import lean_kernel
from lexprobe.runtime.arrays import Bytes, Int32s, Ints

N_FIELDS = 10
ID, FORM, LEMMA, UPOS, HEAD, DEPREL = 0, 1, 2, 3, 6, 7
LARGEST_NUMBER = 10**9
# A line's row has the start of each field, and then these.
_END, _ID_NUMBER, _HEAD_NUMBER = range(N_FIELDS, N_FIELDS + 3)


class Lines:
    """Of a text that ends in a line feed. An id is -1 if the line is no word, as is a bad head."""

    def __init__(self, text: bytes) -> None:
        self.text, self._bytes = text, padded(text)
        self._rows = np.empty((np.count_nonzero(self._bytes == 10), _HEAD_NUMBER + 1), np.int64)
        _find_fields(self._bytes, self._rows)
        self.starts = self._rows[:, ID]
        self.ids, self.heads = self._rows[:, _ID_NUMBER], self._rows[:, _HEAD_NUMBER]

    def whole(self, chosen: Ints) -> list[bytes]:
        spans = zip(self.starts[chosen].tolist(), self._rows[chosen, _END].tolist(), strict=True)
        return [self.text[start:end] for start, end in spans]

    def distinct(self, words: Ints, first: int, last: int) -> tuple[list[bytes], Int32s]:
        """The texts that run from field `first` through `last`, and which each word has."""
        starts = self._rows[words, first].astype(np.int32)
        sizes = (self._rows[words, last + 1] - 1 - starts).astype(np.int32)
        table = TypeTable(1 << 10)
        numbers = table.add(self._bytes, starts, sizes)
        return table.lines().split(b"\n")[:-1], numbers


@lean_kernel
def _find_fields(text: Bytes, rows: Ints) -> None:
    position = 0
    for line in range(len(rows)):
        row = index(line)
        start = rows[row, ID] = position
        n_tabs = 0
        while text[index(position)] != 10:
            rows[row, index(min(n_tabs + 1, _END))] = position + 1  # stays if this byte is a tab
            n_tabs += text[index(position)] == 9
            position += 1
        end = rows[row, _END] = position
        position += 1
        while end > start and _is_space(text[end - 1]):
            end -= 1
            n_tabs -= text[end] == 9
        rows[row, _ID_NUMBER] = rows[row, _HEAD_NUMBER] = -1
        if n_tabs == N_FIELDS - 1:
            rows[row, _ID_NUMBER] = _number(text, start, rows[row, FORM] - 1)
            rows[row, _HEAD_NUMBER] = _number(text, rows[row, HEAD], rows[row, DEPREL] - 1)


@lean_kernel
def _number(text: Bytes, start: int, stop: int) -> int:
    number = 0 if stop > start else -1
    for position in range(start, stop):
        digit = np.int64(text[index(position)]) - 48
        if not 0 <= digit <= 9:
            return -1
        number = min(10 * number + int(digit), LARGEST_NUMBER)
    return number


@lean_kernel
def _is_space(byte: int) -> bool:
    return byte == 32 or 9 <= byte <= 13
