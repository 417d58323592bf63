"""What is this file? The one place that tells, from its name and first bytes. Imports no NumPy."""

import codecs
import re
from collections.abc import Container
from pathlib import Path, PurePath
from typing import Literal

from lexprobe.data.files import is_archive
from lexprobe.data.sheets.dialect import has_columns
from lexprobe.data.text import open_bytes, refuse_web_page
from lexprobe.study.corpora import GivenFormat

Format = GivenFormat | Literal["gcide"]

HEAD_BYTES = 1 << 15
OPENINGS: dict[Format, re.Pattern[bytes]] = {
    "parquet": re.compile(rb"PAR1\x15"),
    "wikiextractor": re.compile(
        rb'\s*(<doc id=|\{(?=[^\n]*"url": ?"[^"\n]*curid=)(?=[^\n]*"title":))'
    ),
    "mediawiki": re.compile(rb"\s*(<\?xml[^>]*>\s*)?<(mediawiki|page>)"),
    "jsonl": re.compile(rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:'),
    "conllu": re.compile(rb"\s*(#[^\r\n]*+\s++)*+\d[\d.-]*(\t[^\t\r\n]*){9}[\r\n]"),
    "coca": re.compile(rb"\s*((\d+\t){0,2}(##|@@)\d{3,}\s|(textID|wordID)\t)"),
}

# Files that would pass for plain text, and fill the vocabulary with their tags.
_MARKED_UP = {
    "XML or HTML, but no MediaWiki dump": re.compile(
        rb"\s*<(\?xml\s|!--|!DOCTYPE\s|[\w:]+\s+[\w:]+=[\"']|(\w+)>(?s:.*)</\2>)"
    ),
    "RTF": re.compile(rb"\{\\rtf"),
    "a JSON list": re.compile(rb'\s*\[\s*"([^"\\\n]|\\.)*+"\s*,\s*"'),
    "a word and its tags on each line, but neither CoNLL-U nor COCA's layout": re.compile(
        rb"(\s*+\S++(\t\S++)++\r?\n){20}"
    ),
    "tagged text, as in `cats/NNS`": re.compile(rb"(\s*+(?>\S+[/_][^\s/_]{1,12}\s)){20}"),
}
_TABLE_NAME = re.compile(r"\.(csv|tsv|tab|psv)(\.(gz|bz2|xz|zst))?$", re.IGNORECASE)
_NOT_TEXTS = re.compile(r"(?<![a-z])(lexicon|sources|readme|subgenre)|^db[_-]", re.IGNORECASE)


class BadText(Exception):
    """A problem and its fix. `near` is the bytes at fault, by which their line is found.

    Where one line is not enough to find the place, the fault lies `lines_on` lines into `near`.
    """

    def __init__(self, problem: str, near: bytes = b"", lines_on: int = 0) -> None:
        super().__init__(problem)
        self.near = near
        self.lines_on = lines_on


def not_unicode(text: bytes, place: int) -> BadText:
    near = text[max(0, place - 20) : place + 20].decode(errors="backslashreplace")
    return BadText(
        f"this is not UTF-8, near '{' '.join(near.split())}'. "
        "Save the file as UTF-8, or set `encoding` (for example cp1252).",
        text[place : place + 4].split()[0],
    )


class Opening:
    """The start of a file, decompressed: `raw` as it is, and `head` as UTF-8.

    `encoding` is what the rest must be converted from, if anything. A BOM overrides the given one.
    """

    def __init__(self, raw: bytes, name: str, given: Format | None, encoding: str | None) -> None:
        self.raw, self._name, self._given = raw, name, given
        self.is_archive = is_archive(raw)
        if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            encoding = "utf-16"
        is_utf8 = raw.startswith(codecs.BOM_UTF8) or encoding in ("utf-8", "utf-8-sig")
        self.encoding = None if is_utf8 or OPENINGS["parquet"].match(raw) else encoding
        head = raw.decode(self.encoding, "ignore").encode() if self.encoding else raw
        self.head = head.removeprefix(codecs.BOM_UTF8)

    def format(self, *, try_columns: bool = True) -> Format:
        """Of a file that is no archive. Raises `BadText` if no reader could take it.

        Looking for columns takes most of the time. Without it, only its name marks a table.
        """
        head = self.head
        found = self._given or _recognise(head, self._name)
        found = found or ("csv" if try_columns and has_columns(head) else "text")
        # A stray zero byte is only a separator. UTF-16 has one at every space, at least.
        if found not in ("parquet", "coca") and head.count(0) > max(2, len(head) // 50):
            raise BadText(
                "this is not text: it holds many zero bytes. Leave the file out with a glob such "
                "as `*.txt`; or, if it is UTF-16, set `encoding: utf-16-le`."
            )
        return found


def may_be(path: str, given: Format | None, encoding: str | None, among: Container[Format]) -> bool:
    """Before it is read: can the file have one of those formats? An archive can hold anything."""
    if given:
        return given in among
    with open_bytes(Path(path)) as stream:
        opening = Opening(stream.read(HEAD_BYTES), path, None, encoding)
    try:
        return opening.is_archive or opening.format(try_columns="csv" in among) in among
    except BadText:  # reading will report it
        return False


def _recognise(head: bytes, name: str) -> Format | None:
    """None for plain text, and for a table that only its columns tell from that."""
    is_named_table = _TABLE_NAME.search(name) is not None
    for found, opening in OPENINGS.items():
        # Other tables than COCA's have a column `textID`.
        if opening.match(head) and not (is_named_table and found == "coca"):
            return found
    refuse_web_page(name, head)
    if is_named_table:
        return "csv"
    for what, opening in _MARKED_UP.items():
        if opening.match(head):
            raise BadText(
                f"this is {what}. Save its text alone, or set `format: text` to take the markup "
                "for words."
            )
    if ".jsonl" in name[-10:].lower():
        return "jsonl"
    return "conllu" if ".conllu" in name[-11:].lower() else None


def is_side_file(name: str) -> bool:
    """Is this one of the files that come with COCA's texts?"""
    return _NOT_TEXTS.search(PurePath(name).name) is not None
