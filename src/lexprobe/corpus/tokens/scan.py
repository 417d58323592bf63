"""Kernels that find tokens in UTF-8 and look them up in a hash table of types.

Every text has `PADDING` bytes after its end, so that bytes can be read eight at a time.
Indices are unsigned (`index`), which spares each access Numba's test for a negative one.
"""

import numpy as np
from numpy import uint64 as index

from lexprobe.corpus.store import Break
from lexprobe.corpus.tokens.characters import (
    DOCUMENT,
    FEED,
    INVALID,
    JOINER,
    LETTER,
    LINE,
    MARK,
    PARAGRAPH,
    RETURN,
    SENTENCE,
    SPACE,
    STOP,
    UNFINISHED,
    UNKNOWN,
)
from lexprobe.kernels.jit import lean_kernel
from lexprobe.runtime.arrays import Bytes, Int32s, Ints

PADDING = 16
# The columns of a type's record.
HEAD, TAIL, COUNT, START = range(4)

ENDS_SENTENCE, ENDS_LINE = int(Break.SENTENCE), int(Break.LINE)
ENDS_PARAGRAPH = ENDS_SENTENCE | ENDS_LINE | int(Break.PARAGRAPH)
ENDS_DOCUMENT = ENDS_PARAGRAPH | int(Break.DOCUMENT)

_QUOTE, _APOSTROPHE, _HEBREW_LEAD = ord('"'), ord("'"), 0xD7
_EACH_BYTE = 0x0101010101010101
_MIXER = 0x2545F4914F6CDD1D


@lean_kernel
def find_tokens(
    text: Bytes, classes: Bytes, gap: Ints, cursor: Ints, starts: Int32s, sizes: Int32s
) -> int:
    """List tokens from `cursor[0]` on, and return how many. A size below zero is a break's flags.

    `gap` carries what has been seen since the last token from one call to the next. `cursor` is
    left with where to go on, then the class, place and code point of what stopped the scan.
    """
    position, end = cursor[0], len(text) - PADDING
    flags, after_stop, blank_line, after_return = gap[0], gap[1], gap[2], gap[3]
    n_entries = 0
    start = -1  # of the token that is being read
    joiner = -1  # a hyphen or apostrophe that is part of it if a letter follows
    while True:
        word = _eight_bytes(text, position)
        point, width = (word & 0x7F, 1) if word & 0x80 == 0 else _decode(word)
        kind = INVALID if point < 0 else int(classes[index(point)])
        kind = UNFINISHED if position + width > end else kind
        if kind == LETTER:
            start = position if start < 0 else start
            joiner = -1
            run, further = _ascii_letters(word), _ascii_letters(_eight_bytes(text, position + 8))
            position += max(width, run + further * (run >> 3))
            continue
        if start >= 0 and point in (_QUOTE, _APOSTROPHE) and kind < UNKNOWN:
            kind = _class_of_quote(text, position, end, kind)
        if kind >= UNKNOWN:
            gap[0], gap[1], gap[2], gap[3] = flags, after_stop, blank_line, after_return
            cursor[0] = position if start < 0 else start
            cursor[1], cursor[2], cursor[3] = kind, position, point
            return n_entries
        if start >= 0:
            if kind <= JOINER and joiner < 0:
                joiner = position if kind == JOINER else -1
                position += width
                continue
            sizes[index(n_entries)] = -flags
            n_entries += flags != 0
            starts[index(n_entries)] = start
            sizes[index(n_entries)] = (position if joiner < 0 else joiner) - start
            n_entries += 1
            start, joiner = -1, -1
            flags = after_stop = blank_line = after_return = 0
        position += width
        if kind == SPACE:
            flags |= after_stop
        elif LINE <= kind <= RETURN:
            if not (kind == FEED and after_return):
                flags |= ENDS_PARAGRAPH if blank_line else ENDS_LINE | after_stop
            blank_line = 1
        else:
            blank_line = 0
            after_stop |= ENDS_SENTENCE if kind == STOP else 0
            flags |= ENDS_SENTENCE if kind == SENTENCE else 0
            flags |= ENDS_PARAGRAPH if kind == PARAGRAPH else 0
            flags |= ENDS_DOCUMENT if kind == DOCUMENT else 0
        after_return = int(kind == RETURN)


@lean_kernel
def look_up(
    text: Bytes,
    starts: Int32s,
    sizes: Int32s,
    ids: Int32s,
    slots: Int32s,
    records: Ints,
    spellings: Bytes,
    n_types: Ints,
) -> int:
    """Write each token's type to `ids` and count it; breaks are copied. Returns how many are done.

    That is fewer than all if the table is full. A type's HEAD is its first seven bytes and its
    TAIL the next seven or, if it is longer, a negative hash. `slots` holds types plus one.
    """
    for entry in range(len(ids)):
        start, size = int(starts[entry]), int(sizes[entry])
        if size < 0:
            ids[entry] = size
            continue
        head = _seven_bytes(text, start, size)
        tail = _seven_bytes(text, start + 7, size - 7)
        for offset in range(14, size, 7):
            tail = (tail ^ tail >> 31) * _MIXER + _seven_bytes(text, start + offset, size - offset)
            tail |= -1 << 63
        slot = _first_slot(head, tail, len(slots))
        while slots[index(slot)]:
            other = index(slots[index(slot)] - 1)
            if (records[other, HEAD] ^ head) | (records[other, TAIL] ^ tail) == 0 and (
                tail >= 0 or _is_spelled(text, start, size, spellings, records[other, START])
            ):
                break
            slot = (slot + 1) & (len(slots) - 1)
        found = slots[index(slot)] - 1
        if found < 0:
            found = n_types[0]
            at = records[found, START]
            if found + 1 == len(records) or at + size + 1 > len(spellings):
                return entry
            for offset in range(size):
                spellings[index(at + offset)] = text[index(start + offset)]
            spellings[at + size] = 10
            n_types[0] = slots[slot] = found + 1
            records[found, HEAD], records[found, TAIL] = head, tail
            records[found + 1, START] = at + size + 1
        records[index(found), COUNT] += 1
        ids[entry] = found
    return len(ids)


@lean_kernel
def fill_slots(slots: Int32s, records: Ints) -> None:
    for place in range(len(records)):
        slot = _first_slot(records[place, HEAD], records[place, TAIL], len(slots))
        while slots[slot]:
            slot = (slot + 1) & (len(slots) - 1)
        slots[slot] = place + 1


@lean_kernel
def gather(spellings: Bytes, records: Ints, chosen: Ints, lines: Bytes) -> None:
    """Copy the chosen types to `lines`, one after another."""
    filled = 0
    for place in chosen:
        for at in range(records[place, START], records[place + 1, START]):
            lines[index(filled)] = spellings[index(at)]
            filled += 1


@lean_kernel
def renumber(ids: Int32s, new_ids: Int32s) -> None:
    for place in range(len(ids)):
        new = new_ids[index(max(ids[place], 0))]
        ids[place] = new if ids[place] >= 0 else ids[place]


@lean_kernel
def _class_of_quote(text: Bytes, position: int, end: int, usual: int) -> int:
    """Hebrew is typed with `'` for geresh, and with `"` between letters for gershayim."""
    if position < 2 or not _is_hebrew(text, position - 2):
        return usual
    if text[position] == _APOSTROPHE or _is_hebrew(text, position + 1):
        return MARK
    may_follow = position + 1 == end or (position + 2 == end and text[end - 1] == _HEBREW_LEAD)
    return UNFINISHED if may_follow else usual


@lean_kernel
def _is_hebrew(text: Bytes, position: int) -> bool:
    return bool(text[position] == _HEBREW_LEAD and 0x90 <= text[position + 1] <= 0xAA)


@lean_kernel
def _eight_bytes(text: Bytes, position: int) -> int:
    """As a little-endian integer. The compiler makes one load of this."""
    word = np.int64(0)
    for offset in range(8):
        word |= np.int64(text[index(position) + index(offset)]) << 8 * offset
    return int(word)


@lean_kernel
def _seven_bytes(text: Bytes, position: int, at_most: int) -> int:
    return _eight_bytes(text, position) & ((1 << 8 * max(0, min(at_most, 7))) - 1)


@lean_kernel
def _ascii_letters(word: int) -> int:
    """How many of these eight bytes are ASCII letters before the first that is not."""
    lower = (word | 0x20 * _EACH_BYTE) & 0x7F * _EACH_BYTE
    from_a, past_z = lower + (0x80 - 97) * _EACH_BYTE, lower + (0x80 - 123) * _EACH_BYTE
    others = (~from_a | past_z | word) >> 7 & _EACH_BYTE
    return ((others - 1) & ~others & _EACH_BYTE) * _EACH_BYTE >> 56


@lean_kernel
def _decode(word: int) -> tuple[int, int]:
    """The code point that starts these bytes, or -1 if they are not UTF-8, and its width."""
    lead = word & 0xFF
    width = 1 if lead < 0xC0 or lead > 0xF4 else 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
    point = lead & (0x7F >> width)
    for offset in range(1, width):
        byte = (word >> 8 * offset) & 0xFF
        if byte & 0xC0 != 0x80:
            return -1, width
        point = point << 6 | byte & 0x3F
    least = 0x80 if width <= 2 else 0x800 if width == 3 else 0x10000
    valid = least <= point <= 0x10FFFF and not 0xD800 <= point <= 0xDFFF
    return point if valid else -1, width


@lean_kernel
def _first_slot(head: int, tail: int, n_slots: int) -> int:
    key = head + tail * _MIXER
    return ((key ^ key >> 29) * _MIXER >> 32) & (n_slots - 1)


@lean_kernel
def _is_spelled(text: Bytes, start: int, size: int, spellings: Bytes, at: int) -> bool:
    for offset in range(size):
        if text[start + offset] != spellings[at + offset]:  # at the latest, at its line feed
            return False
    return bool(spellings[at + size] == 10)
