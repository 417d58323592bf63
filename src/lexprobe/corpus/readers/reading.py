"""From a piece of any file to marked UTF-8 text: archives, ranges, encodings, and naming faults."""

import codecs
import io
import re
import shutil
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, NamedTuple

from lexprobe.corpus.files import bzip2, ranges
from lexprobe.corpus.files.formats import HEAD_BYTES, BadText, Format, Opening, is_side_file
from lexprobe.corpus.files.pieces import Piece, Shard
from lexprobe.corpus.readers import delimited, records, wikipedia
from lexprobe.corpus.readers.content import Content, Labels
from lexprobe.corpus.tokens.characters import END_OF_DOCUMENT, END_OF_TOKEN
from lexprobe.corpus.tokens.wrapping import SAMPLE_BYTES, has_whole_lines
from lexprobe.data.files import Member, is_clutter, open_archive
from lexprobe.data.text import open_bytes
from lexprobe.runtime.errors import UserError

MAX_ARCHIVE_DEPTH = 4

TextKind = Literal["tokens", "whole lines", "running"]


class Reader(NamedTuple):
    read: Callable[[Content], Iterable[bytes]]
    """Gives UTF-8 text with the marks of `characters`."""
    cut: re.Pattern[bytes] | None
    """A file may be cut at the end of a match. None if it must be read whole."""
    tokenised: bool = False
    """Its text is tokens with tabs between them, to be taken as they are."""
    may_wrap: bool = False
    """Nothing in the format says whether the end of a line ends anything else."""


_LINE_END = re.compile(rb"\n")
# After white space and before something else, the tokeniser has nothing to remember.
_BETWEEN_WORDS = re.compile(rb"[ \n](?=[^\0- \xc2\xe1-\xe3])")

PLAIN_READERS: dict[Format, Reader] = {
    "text": Reader(lambda content: content.blocks, _BETWEEN_WORDS, may_wrap=True),
    "wikiextractor": Reader(wikipedia.read_extracted, _LINE_END),
    "mediawiki": Reader(wikipedia.read_dump, re.compile(rb"(?=<page>)")),
    "jsonl": Reader(records.read_json_lines, _LINE_END, may_wrap=True),
    "csv": Reader(delimited.read, None, may_wrap=True),
    "parquet": Reader(records.read_parquet, None, may_wrap=True),
    "gcide": Reader(records.read_gcide, None),
}


class Enough(Exception):
    """Raised by the `take` of a `Reading`, to stop it."""


class Reading:
    """Hands the text of pieces to `take`, with what kind of text it is."""

    def __init__(
        self,
        shard: Shard,
        readers: Mapping[Format, Reader],
        scratch: Path,
        take: Callable[[bytes, TextKind], None],
    ) -> None:
        self.notes: dict[str, str] = {}
        self.labels = Labels()
        self._readers = readers
        self._shard = shard
        self._scratch = scratch
        self._take = take

    def read(self, pieces: Iterable[Piece]) -> None:
        for piece in pieces:
            self._read(piece, piece.path, 0)

    def _read(self, piece: Piece, name: str, depth: int) -> None:
        if piece.format == "coca" and is_side_file(name):  # also a workbook, which is a zip
            return None
        path = Path(piece.path)
        try:
            with open_bytes(path) as stream:
                opening = Opening(stream.read(HEAD_BYTES), name, piece.format, self._shard.encoding)
                if not opening.is_archive:
                    rest = iter(partial(stream.read, ranges.BLOCK_BYTES), b"")
                    return self._read_file(piece, name, opening, chain([opening.raw], rest))
            return self._read_archive(piece, name, opening.raw, depth)
        except BadText as error:
            line = _find_line(path, error.near)
            where = f"{name}, line {line + error.lines_on}" if line else name
            raise UserError(f"{where}: {error}") from None
        except UserError as error:  # a member goes by its own name, not its copy's
            raise UserError(str(error).replace(piece.path, name)) from None

    def _read_archive(self, piece: Piece, name: str, head: bytes, depth: int) -> None:
        if depth == MAX_ARCHIVE_DEPTH:
            raise BadText(f"archives are nested over {depth} deep. Unpack the outer ones.")
        compressed = _range_reader(Path(piece.path), head) is not ranges.read_plain
        if compressed and piece.start:
            return
        with closing(_copies(piece, self._scratch, compressed=compressed)) as copies:
            for member, copy in copies:
                self._read(Piece(str(copy), 0, piece.format), f"{name}/{member}", depth + 1)

    def _read_file(
        self, piece: Piece, name: str, opening: Opening, blocks: Iterator[bytes]
    ) -> None:
        if encoding := opening.encoding:
            blocks = _as_utf8(blocks, encoding)

        found = opening.format()
        if (reader := self._readers.get(found)) is None:
            raise BadText(f"this is {found}, which brings its own tags. Leave `annotate` out.")
        own_blocks: Iterator[bytes] = iter(())  # Parquet's reader opens the file itself
        if (piece.start, piece.end) != (0, None) and found != "parquet":
            read = _range_reader(Path(piece.path), opening.raw)
            if read and reader.cut and not encoding:
                own_blocks = ranges.between_cuts(
                    read, Path(piece.path), piece.start, piece.end, reader.cut
                )
            elif piece.start:
                return
            else:  # the plan could not know that this file must be read whole
                piece = piece._replace(end=None)

        def texts_of(piece: Piece, blocks: Iterator[bytes]) -> Iterator[bytes]:
            if not piece.start:
                first = _start_of(blocks, len(codecs.BOM_UTF8))
                blocks = chain([first.removeprefix(codecs.BOM_UTF8)], blocks)
            content = Content(
                name, piece, self._shard, opening.head, blocks, self.notes, self.labels
            )
            yield from reader.read(content)

        # Every piece of a file is judged by the file's start, so that all agree.
        whole = piece._replace(start=0, end=None)
        texts = texts_of(whole, blocks)
        start = _start_of(texts, SAMPLE_BYTES) if reader.may_wrap else b""
        kind: TextKind = "tokens" if reader.tokenised else "running"
        if reader.may_wrap and has_whole_lines(start[:SAMPLE_BYTES]):
            kind = "whole lines"
        held = b""  # so that a small file takes one scan
        for text in chain([start], texts) if piece == whole else texts_of(piece, own_blocks):
            if len(held := held + text) > HEAD_BYTES:
                self._take(held, kind)
                held = b""
        # Any piece may run to the file's end, where a token or half a character can be waiting.
        closing = END_OF_DOCUMENT if piece.end is None and not self._shard.runs_on else b""
        self._take(held + 3 * END_OF_TOKEN + closing, kind)


def _copies(piece: Piece, scratch: Path, *, compressed: bool) -> Generator[tuple[str, Path]]:
    """The name of each of an archive's members, and a copy of it that lasts until the next.

    A compressed tar can only be read whole, in its own order.
    """
    with TemporaryDirectory(dir=scratch) as folder, open_archive(Path(piece.path)) as members:
        copy = Path(folder, "member")
        for member in members if compressed else _in_range(members, piece):
            if not is_clutter(member.name):
                with member.open() as stream, copy.open("wb") as file:
                    shutil.copyfileobj(stream, file)
                yield member.name, copy


def _in_range(members: Iterable[Member], piece: Piece) -> Iterator[Member]:
    """In order of name, those that would start in the piece's bytes if they were stored so."""
    offset = 0
    for member in sorted(members, key=lambda member: member.name):
        if piece.has(offset):
            yield member
        offset += member.stored_bytes


def _start_of(texts: Iterator[bytes], at_least: int) -> bytes:
    start = bytearray()
    while len(start) < at_least and (text := next(texts, None)) is not None:
        start += text
    return bytes(start)


def _range_reader(path: Path, head: bytes) -> ranges.ReadRange | None:
    """How to read from the middle of a file whose content starts with `head`, if one can."""
    with path.open("rb") as file:
        stored = file.read(len(head))
    if stored == head:
        return ranges.read_plain
    return bzip2.read_bzip2 if stored.startswith(bzip2.MAGIC) else None


def _as_utf8(blocks: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    try:
        yield from (text.encode() for text in codecs.iterdecode(blocks, encoding))
    except UnicodeError as error:
        raise BadText(f"this is not {encoding} ({error}). Correct `encoding`.") from None


def _find_line(path: Path, near: bytes) -> int | None:
    """Where `near` first occurs, with a line feed for any line's end. Readers count no lines."""
    if not near:
        return None
    # Bytes that are not UTF-8 stay apart from those inside valid characters.
    wanted = near.decode(errors="surrogateescape")
    wanted = re.sub(r"(?<=[^\udc80-\udcff])[\udc80-\udcff]{1,3}$", "", wanted)
    held, line = "\n", int(wanted.startswith("\n"))
    with open_bytes(path) as stream:
        text = io.TextIOWrapper(stream, "utf-8-sig", "surrogateescape")
        for block in chain(iter(partial(text.read, 1 << 20), ""), ["\n\n"]):
            held += block
            if (place := held.find(wanted)) >= 0:
                return line + held.count("\n", 0, place)
            line += held[: -len(wanted) - 1].count("\n")
            held = held[-len(wanted) - 1 :]
    return None
