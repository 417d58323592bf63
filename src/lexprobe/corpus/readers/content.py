"""What a reader is given: the content of a piece of a file, and a place to leave its tags."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lexprobe.corpus.files.formats import BadText
from lexprobe.corpus.files.pieces import Piece, Shard

MAX_RECORD_BYTES = 64 << 20
# A token's label; all zeros is none. `heads` is how many tokens on its head is.
LABEL = np.dtype([("tags", "u1"), ("heads", "<i4"), ("relations", "<u2")])


class Labels:
    """A tagged corpus's side channel: a record for each token not yet taken."""

    def __init__(self) -> None:
        self.waiting: NDArray[np.void] = np.zeros(0, LABEL)
        self.relations = {"": 0}

    def add(
        self,
        tags: Sequence[int] | NDArray[np.int64],
        heads: ArrayLike = 0,
        relations: NDArray[np.int64] | int = 0,
        names: Sequence[str] = ("",),
    ) -> None:
        """`relations` index `names`. An empty name is no parse."""
        numbers = np.zeros(len(names), np.int64)
        for used in np.flatnonzero(np.bincount(np.atleast_1d(relations))).tolist():
            numbers[used] = self.relations.setdefault(names[used], len(self.relations))
        records = np.empty(len(tags), LABEL)
        records["tags"], records["heads"], records["relations"] = tags, heads, numbers[relations]
        self.waiting = np.concatenate([self.waiting, records]) if len(self.waiting) else records

    def take(self, n_tokens: int) -> NDArray[np.void]:
        taken, self.waiting = self.waiting[:n_tokens], self.waiting[n_tokens:]
        return taken


@dataclass(frozen=True)
class Content:
    """A piece of a file or of an archive's member. `head` is the file's start; all is UTF-8."""

    name: str
    piece: Piece
    shard: Shard
    head: bytes
    blocks: Iterable[bytes]
    notes: dict[str, str] = field(default_factory=dict)
    """Facts for checks across files, each with the name of the file that it comes from."""
    labels: Labels = field(default_factory=Labels)
    """A reader that fills these does so for all of a file's tokens, before it gives their text."""

    def whole_lines(self) -> Iterator[bytes]:
        """Blocks that end at a line's end, with CRLF and CR as LF."""
        held: list[bytes] = []
        for block in self.blocks:
            # A CR at the very end may be half of a CRLF.
            if cut := block.rfind(b"\n") + 1 or block.rfind(b"\r", 0, -1) + 1:
                yield _with_line_feeds(b"".join([*held, block[:cut]]))
                held = []
            held.append(block[cut:])
            if sum(map(len, held)) > MAX_RECORD_BYTES:
                raise BadText(
                    f"a line is over this format's limit of {MAX_RECORD_BYTES >> 20} MB. "
                    "Split it, or save it as plain text, whose lines have no limit.",
                    b"".join(held[:2])[:200],
                )
        if last := b"".join(held):
            yield _with_line_feeds(last + b"\n")


def _with_line_feeds(text: bytes) -> bytes:
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text
