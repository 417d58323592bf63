"""Reading from the middle of a bzip2 file, with one stream or many.

bzip2 compresses blocks of up to 900 kB independently. Each opens with a 48-bit marker at any bit
offset, and so does a stream's end. A block given its own header and end is a bzip2 file, which
the library decompresses and checks.
"""

import bz2
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from lexprobe.corpus.files.formats import BadText
from lexprobe.corpus.files.ranges import read_plain

MAGIC = b"BZh"

_BLOCK, _END = 0x314159265359, 0x177245385090
_MARKER_BITS, _CHECKSUM_BITS = 48, 32
_MAX_BITS_BETWEEN_STREAMS = _MARKER_BITS + _CHECKSUM_BITS + 7 + 32
_MAX_BLOCK_BYTES = 3 << 20
_DAMAGED = "the bzip2 data is cut short or damaged. Download or copy the file again."


class _Segment(NamedTuple):
    """The bits from a marker, which begins in the byte `offset`, to the next or the file's end."""

    offset: int
    marker: int
    bits: int
    n_bits: int
    is_last: bool


def read_bzip2(path: Path, start: int, end: int | None) -> Iterator[bytes]:
    """The content of the blocks whose markers begin in this range of bytes.

    A marker's bits can also occur by chance inside a block. The block's checksum tells.
    """
    segments = _segments(path, start)
    for index, segment in enumerate(segments):
        if end is not None and segment.offset >= end:
            return
        if (content := _content(segment)) is None:
            if index == 0 and _content(_joined(_last_before(path, start), segment)) is not None:
                continue  # the rest of a block that belongs to the range before
            content = _content(_joined(segment, next(segments, None)))
        if content is None:
            raise BadText(_DAMAGED)
        if content:
            yield content


def _content(segment: _Segment | None) -> bytes | None:
    """None unless it is one whole block, or a stream's end."""
    if segment is None:
        return None
    if segment.marker == _BLOCK:
        return None if segment.is_last else _decompress(segment.bits, segment.n_bits)
    fits = _MARKER_BITS + _CHECKSUM_BITS <= segment.n_bits <= _MAX_BITS_BETWEEN_STREAMS
    return b"" if fits else None


def _joined(first: _Segment | None, second: _Segment | None) -> _Segment | None:
    if first is None or second is None or first.marker != _BLOCK:
        return None
    bits = first.bits << second.n_bits | second.bits
    return _Segment(first.offset, _BLOCK, bits, first.n_bits + second.n_bits, second.is_last)


def _last_before(path: Path, start: int) -> _Segment | None:
    segments = _segments(path, max(0, start - _MAX_BLOCK_BYTES))
    return max(takewhile(lambda segment: segment.offset < start, segments), default=None)


def _segments(path: Path, start: int) -> Iterator[_Segment]:
    held, searched = b"", 0
    opened: tuple[int, int] | None = None
    for block in read_plain(path, start, None):
        held += block
        for bit, marker in _markers(held, searched):
            if opened and bit > opened[0]:
                first = opened[0]
                bits = _bits(held, first, bit)
                yield _Segment(start + first // 8, opened[1], bits, bit - first, False)
            if not opened or bit > opened[0]:
                opened = bit, marker
        if opened:
            drop = opened[0] // 8
            held, start, opened = held[drop:], start + drop, (opened[0] % 8, opened[1])
        if len(held) > _MAX_BLOCK_BYTES:
            raise BadText(_DAMAGED)
        searched = max(0, len(held) - 7)
    if opened:
        yield _Segment(start, opened[1], 0, 8 * len(held) - opened[0], True)


def _markers(data: bytes, start: int) -> list[tuple[int, int]]:
    found = []
    for marker in (_BLOCK, _END):
        for shift in range(8):
            whole_bytes = (marker << 8 - shift).to_bytes(7)[1:6]
            at = start
            while (at := data.find(whole_bytes, at + 1)) >= 0:
                bit = 8 * (at - 1) + shift
                end = bit + _MARKER_BITS
                if end <= 8 * len(data) and _bits(data, bit, end) == marker:
                    found.append((bit, marker))
    return sorted(found)


def _bits(data: bytes, first: int, end: int) -> int:
    number = int.from_bytes(data[first // 8 : (end + 7) // 8]) >> -end % 8
    return number & (1 << end - first) - 1


def _decompress(block: int, n_bits: int) -> bytes | None:
    try:
        # With one block, the stream's checksum is the block's.
        checksum = block >> n_bits - _MARKER_BITS - _CHECKSUM_BITS & 0xFFFFFFFF
        stream = (block << _MARKER_BITS | _END) << _CHECKSUM_BITS | checksum
        n_bits += _MARKER_BITS + _CHECKSUM_BITS
        return bz2.decompress(MAGIC + b"9" + (stream << -n_bits % 8).to_bytes((n_bits + 7) // 8))
    except OSError, ValueError:
        return None
