"""What a reader is given, and how it reports text that it cannot take."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from lexprobe.corpus.pieces import Piece, Shard

MAX_RECORD_BYTES = 64 << 20


class BadText(Exception):
    """A problem and its fix. `near` is the bytes at fault, by which their line is found.

    Where one line is not enough to find the place, the fault lies `lines_on` lines into `near`.
    """

    def __init__(self, problem: str, near: bytes = b"", lines_on: int = 0) -> None:
        super().__init__(problem)
        self.near = near
        self.lines_on = lines_on


@dataclass
class Labels:
    """A tagged corpus's side channel: an entry in each list for each token not yet taken."""

    tags: list[int] = field(default_factory=list)
    heads: list[int] = field(default_factory=list)
    """How many tokens on the head is, or 0."""
    relations: list[str] = field(default_factory=list)
    """Empty for a token without a parse."""

    def add_unparsed(self, tags: list[int]) -> None:
        self.tags += tags
        self.heads += [0] * len(tags)
        self.relations += [""] * len(tags)


@dataclass(frozen=True)
class Source:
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

    @property
    def path(self) -> Path:
        return Path(self.piece.path)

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


def not_unicode(text: bytes, place: int) -> BadText:
    near = text[max(0, place - 20) : place + 20].decode(errors="backslashreplace")
    return BadText(
        f"this is not UTF-8, near '{' '.join(near.split())}'. "
        "Save the file as UTF-8, or set `encoding` (for example cp1252).",
        text[place : place + 4].split()[0],
    )


def _with_line_feeds(text: bytes) -> bytes:
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text
