"""What a file's name and first bytes tell of archives and tagged corpora. Imports no NumPy."""

import codecs
import re
from pathlib import Path, PurePath

from lexprobe.corpus.files.pieces import Layout, Piece
from lexprobe.data.text import open_bytes

HEAD_BYTES = 1 << 15
PARQUET_MAGIC = b"PAR1\x15"
ZIP_MAGIC = (b"PK\3\4", b"PK\5\6")
TAGGED_OPENINGS: dict[Layout, re.Pattern[bytes]] = {
    "conllu": re.compile(rb"\s*(#[^\r\n]*+\s++)*+\d[\d.-]*(\t[^\t\r\n]*){9}[\r\n]"),
    "coca": re.compile(rb"\s*((\d+\t){0,2}(##|@@)\d{3,}\s|(textID|wordID)\t)"),
}

_NOT_TEXTS = re.compile(r"(?<![a-z])(lexicon|sources|readme|subgenre)|^db[_-]", re.IGNORECASE)


def head_as_utf8(head: bytes, encoding: str | None) -> tuple[bytes, str | None]:
    """A file's start as UTF-8, and what to convert the rest from. A BOM overrides `encoding`."""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    if head.startswith((PARQUET_MAGIC, codecs.BOM_UTF8)) or encoding in ("utf-8", "utf-8-sig"):
        encoding = None
    if encoding:
        head = head.decode(encoding, "ignore").encode()
    return head.removeprefix(codecs.BOM_UTF8), encoding


def is_archive(head: bytes) -> bool:
    return head.startswith(ZIP_MAGIC) or (head[257:262] == b"ustar" and b"\0" in head[:265])


def is_side_file(name: str) -> bool:
    """Is this one of the files that come with COCA's texts?"""
    return _NOT_TEXTS.search(PurePath(name).name) is not None


def is_named_conllu(name: str) -> bool:
    return ".conllu" in name[-11:].lower()


def may_be(piece: Piece, layouts: tuple[Layout, ...], encoding: str | None) -> bool:
    """Can this file have one of those tagged layouts? An archive can hold anything."""
    if piece.format:
        return piece.format in layouts
    with open_bytes(Path(piece.path)) as stream:
        head = stream.read(HEAD_BYTES)
    if is_archive(head) or ("conllu" in layouts and is_named_conllu(piece.path)):
        return True
    head, _ = head_as_utf8(head, encoding)
    return any(TAGGED_OPENINGS[layout].match(head) for layout in layouts)
