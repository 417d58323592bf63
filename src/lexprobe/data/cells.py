"""From a workbook or a delimited text file to rows of text cells. No cell's type is guessed."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lexprobe.data.dialect import detect_delimiter
from lexprobe.data.text import open_bytes, refuse_web_page
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.progress import log

MAX_BYTES = 200_000_000
MAX_CELLS = 10_000_000
MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
UNCALCULATED = "#UNCALCULATED!"
"""Stands for a formula whose value the workbook lacks, as it does when a script wrote it."""

_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Sheet:
    """The rows that are not empty, with their cells stripped, and the line number of each.

    A workbook's sheet has a `name`. A text file has a `delimiter`, and may end inside a line.
    """

    path: Path
    rows: list[list[str]]
    lines: list[int]
    name: str | None = None
    delimiter: str | None = None
    ends_inside_line: bool = False

    def where(self, line: int) -> str:
        if self.name is None:
            return f"{self.path}, line {line}"
        return f"{self.path}, sheet '{self.name}', row {line}"


def hint(key: str, value: str) -> str:
    """How a message names a setting, for users of a study file and of the command line."""
    return f"`{key}: {value}` (on the command line, --set {key}={value})"


def read_sheets(
    path: Path, encoding: str | None, delimiter: str | None, *, quoted: bool | None = True
) -> list[Sheet]:
    """The visible sheets of a workbook, or a text file as one sheet. The content tells which.

    Without `quoted`, a quotation mark is a character like any other. With None, it is so between
    tabs.
    """
    with open_bytes(path) as stream:
        content = stream.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise _too_large(path)
    refuse_web_page(path, content[:1000])
    if content.startswith(_OLD_EXCEL):
        raise UserError(f"{path} is an old or password-protected workbook. Save it as plain .xlsx.")
    if content.startswith(_ZIP):
        return _read_workbook(path, content)
    return [_read_delimited(path, _decode(path, content, encoding), delimiter, quoted)]


def _decode(path: Path, content: bytes, encoding: str | None) -> str:
    from bs4.dammit import UnicodeDammit  # slow to import, and workbooks do not need it

    fix = hint("encoding", "NAME")
    if encoding:
        try:
            text, is_known = content.decode(encoding).removeprefix("\ufeff"), True
        except (LookupError, UnicodeError) as error:
            raise UserError(f"{path} cannot be read with `encoding: {encoding}`: {error}") from None
    else:
        decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
        text, found = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
        is_known = found.startswith(("utf", "windows-1252"))
        is_known &= not (text and decoded.contains_replacement_characters)
        if found == "windows-1252":
            log.info("%s is read as Windows-1252. If its words look wrong, set %s.", path, fix)
    if "\0" in text or not is_known:
        raise UserError(
            f"{path} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. "
            f"Save it as .xlsx or as CSV in UTF-8, or set {fix}."
        )
    return text


def _read_delimited(path: Path, text: str, delimiter: str | None, quoted: bool | None) -> Sheet:
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    text = text.replace("\n\ufeff", "\n")  # files that were joined each bring their BOM
    delimiter = delimiter or detect_delimiter(text)
    quoted = delimiter != "\t" if quoted is None else quoted
    if text.count(delimiter) > MAX_CELLS or text.count("\n") > MAX_ROWS:
        raise _too_large(path)

    def numbered() -> Iterator[tuple[int, list[str]]]:
        reader = csv.reader(
            io.StringIO(text),
            delimiter=delimiter,
            skipinitialspace=True,
            strict=True,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        )
        line = 1
        try:
            for row in reader:
                yield line, row
                line = reader.line_num + 1
        except csv.Error as error:
            raise UserError(
                f"{path}, line {line}: a cell has an unmatched quotation mark or is too long "
                f'({error}). Put such a cell in quotes, and write each " inside it twice. '
                """If spaces separate the cells, as in R's write.table, set `delimiter: " "`."""
            ) from None

    rows, lines = _filled_rows(path, numbered())
    return Sheet(path, rows, lines, delimiter=delimiter, ends_inside_line=not text.endswith("\n"))


def _read_workbook(path: Path, content: bytes) -> list[Sheet]:
    sheets = []
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise _too_large(path)
        with warnings.catch_warnings(action="ignore"):  # about styles that it does not support
            for sheet in _open_workbook(content, values=True).worksheets:
                if sheet.sheet_state == "visible":
                    rows, lines = _filled_rows(path, _numbered_rows(content, sheet))
                    sheets.append(Sheet(path, rows, lines, sheet.title))
    except UserError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise UserError(
            f"{path} is cut short, or is not an .xlsx workbook ({error}). Copy it again, unpack "
            "it if it is an archive, or save it as .xlsx or CSV."
        ) from error
    return sheets


def _open_workbook(content: bytes, *, values: bool) -> Any:
    import openpyxl  # slow to import, and text files do not need it

    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=values)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs state a wrong size
    return book


def _numbered_rows(content: bytes, sheet: Any) -> Iterator[tuple[int, list[str]]]:
    """openpyxl gives values or formulas, so a stored cell without a value needs a second look."""
    from openpyxl.cell.read_only import EMPTY_CELL

    def with_formulas() -> Iterator[tuple[int, Any]]:
        yield from enumerate(_open_workbook(content, values=False)[sheet.title].rows, 1)

    second_look = with_formulas()
    for line, row in enumerate(sheet.rows, 1):
        texts = [_as_text(cell.value) for cell in row]
        if blanks := [
            at
            for at, cell in enumerate(row)
            if cell.value is None and cell is not EMPTY_CELL and cell.data_type == "n"
        ]:
            written = next(cells for number, cells in second_look if number == line)
            for at in blanks:
                texts[at] = UNCALCULATED if written[at].data_type == "f" else ""
        yield line, texts


def _as_text(cell: object) -> str:
    if isinstance(cell, bool):  # what a spreadsheet makes of the words "true" and "false"
        return str(cell).upper()
    return "" if cell is None else str(cell)


def _filled_rows(
    path: Path, numbered: Iterable[tuple[int, Sequence[str]]]
) -> tuple[list[list[str]], list[int]]:
    rows: list[list[str]] = []
    lines = []
    width = cells_read = 0
    for line, cells in numbered:
        row = list(map(str.strip, cells))
        cells_read += len(row)
        if any(row):
            rows.append(row)
            lines.append(line)
            width = max(width, len(row))
        if line > MAX_ROWS or width > MAX_COLUMNS or max(cells_read, width * len(rows)) > MAX_CELLS:
            raise _too_large(path)
    return rows, lines


def _too_large(path: Path) -> UserError:
    return UserError(
        f"{path} is too large for a table: the limits are {MAX_BYTES // 10**6} MB unpacked, "
        f"{MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells. "
        "Save a copy with only the rows and columns that you need."
    )
