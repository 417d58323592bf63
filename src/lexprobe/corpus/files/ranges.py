"""One job's share of a large file, cut where its neighbours will cut it too."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path

BLOCK_BYTES = 1 << 18

_LONGEST_CUT = 32

ReadRange = Callable[[Path, int, int | None], Iterator[bytes]]


def read_plain(path: Path, start: int, end: int | None) -> Iterator[bytes]:
    with path.open("rb", buffering=0) as file:
        file.seek(start)
        while block := file.read(BLOCK_BYTES if end is None else min(BLOCK_BYTES, end - start)):
            start += len(block)
            yield block


def between_cuts(
    read: ReadRange, path: Path, start: int, end: int | None, cut: re.Pattern[bytes]
) -> Iterator[bytes]:
    """The content from the first cut after `start` to the first after `end`.

    A cut is the end of a match of `cut`. Ranges that tile a file give its content exactly once.
    """
    blocks = read(path, start, end)
    if end is not None:
        blocks = chain(blocks, _before_cut(read(path, end, None), cut))
    return _after_cut(blocks, cut) if start else blocks


def _before_cut(blocks: Iterable[bytes], cut: re.Pattern[bytes]) -> Iterator[bytes]:
    held = b""
    for block in blocks:
        held += block
        if match := cut.search(held):
            yield held[: match.end()]
            return
        yield held[:-_LONGEST_CUT]
        held = held[-_LONGEST_CUT:]
    yield held


def _after_cut(blocks: Iterator[bytes], cut: re.Pattern[bytes]) -> Iterator[bytes]:
    held = b""
    for block in blocks:
        held = held[-_LONGEST_CUT:] + block
        if match := cut.search(held):
            yield held[match.end() :]
            yield from blocks
