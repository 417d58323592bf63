"""A job's share of a corpus, as pieces of files. Imports no NumPy."""

import hashlib
import os
import stat
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from lexprobe.corpus.files.formats import Format
from lexprobe.data.files import list_files
from lexprobe.runtime.errors import UserError
from lexprobe.study.settings import Settings

AMPLE_BYTES_PER_TOKEN = 8  # more than usual, so that so much text mostly holds the tokens wanted

_SOLID = (".gz", ".tgz", ".xz", ".txz", ".zst", ".tar.bz2")  # can only be read from the start
_COMPRESSED = (*_SOLID, ".bz2", ".zip", ".parquet")
_EXPANSION = 4  # bytes of text in a compressed byte, roughly


class Piece(NamedTuple):
    """The bytes of a file from `start` to `end`. Reading moves both on to the next safe cut."""

    path: str
    text_bytes: int
    format: Format | None
    start: int = 0
    end: int | None = None

    def has(self, offset: int) -> bool:
        return self.start <= offset and (self.end is None or offset < self.end)


class Span(Settings):
    """A piece of one file or, with `between`, a run of the files of a folder or glob."""

    path: str
    text_bytes: int
    format: Format | None = None
    start: int = 0
    end: int | None = None
    between: tuple[str, str] | None = None
    listing: str | None = None
    """A digest of the run's names and sizes, so that one more file makes it another span."""


class Shard(Settings):
    """One job's share of a corpus, and all that its encoding depends on."""

    spans: list[Span]
    lemmas: bool = False
    """Take a tagged corpus's lemmas, not its words."""
    language: str | None = None
    """Given only if its tokens differ from those of other languages."""
    segment: bool = False
    text_field: str = "text"
    encoding: str | None = None
    enough: int | None = None
    """Only this many tokens from its start are wanted."""
    runs_on: bool = False
    """Its files are stretches of one text, so their ends end no document."""
    corpus: str | None = None
    """What messages call the corpus, if not by the first span's path."""

    @property
    def text_bytes(self) -> int:
        return sum(span.text_bytes for span in self.spans)

    @property
    def files(self) -> list[Path]:
        return [Path(path) for path in dict.fromkeys(piece.path for piece in self.pieces)]

    @cached_property
    def pieces(self) -> list[Piece]:
        return [piece for span in self.spans for piece in _pieces(span)]


class Extraction(Settings):
    """All that a corpus's passages depend on."""

    shards: list[Shard]
    by_line: bool | None
    """Whether each line is a passage. None leaves it to each file's own lines."""
    file_words: int
    enough: int | None


def divide(pieces: Iterable[Piece], size: int) -> list[list[Piece]]:
    """Consecutive groups of about `size` bytes of text, cutting larger files where possible."""
    groups: list[list[Piece]] = []
    filled = size
    for whole in pieces:
        for piece in _cut(whole, size):
            if filled + piece.text_bytes > size or not groups:
                groups.append([])
                filled = 0
            groups[-1].append(piece)
            filled += piece.text_bytes
    return groups


def _cut(piece: Piece, size: int) -> list[Piece]:
    n_cuts = -(-piece.text_bytes // size)
    if n_cuts <= 1 or piece.path.lower().endswith(_SOLID) or piece.format == "gcide":
        return [piece]
    length = piece.text_bytes // expansion(piece.path)
    starts = sorted({piece.start + length * cut // n_cuts for cut in range(n_cuts)})
    return [
        piece._replace(
            start=start,
            end=piece.end if start == starts[-1] else end,
            text_bytes=(end - start) * expansion(piece.path),
        )
        for start, end in zip(starts, [*starts[1:], piece.start + length], strict=True)
    ]


def expansion(name: str) -> int:
    """Bytes of text in a byte of the file. By its name alone, since it may be yet to download."""
    return _EXPANSION if name.lower().endswith(_COMPRESSED) else 1


def whole_file(path: str, given: Format | None) -> Piece:
    try:
        status = os.stat(path)  # noqa: PTH116
    except FileNotFoundError:
        raise UserError(f"{path} is a link to nothing. Mend or remove it.") from None
    if not stat.S_ISREG(status.st_mode):
        raise UserError(f"{path} is a pipe or a device. Save the text to a file and name that.")
    return Piece(path, status.st_size * expansion(path), given)


def _pieces(span: Span) -> list[Piece]:
    if span.between is None:
        return [Piece(span.path, span.text_bytes, span.format, span.start, span.end)]
    first, last = span.between
    run = [whole_file(file, span.format) for file in list_files(span.path) if first <= file <= last]
    if listing_digest(run) != span.listing:
        raise UserError(f"The files of {span.path} changed during the run. Start it again.")
    return run


def listing_digest(run: list[Piece]) -> str:
    listing = "".join(f"{piece.path}\0{piece.text_bytes}\0" for piece in run)
    return hashlib.sha256(os.fsencode(listing)).hexdigest()[:16]
