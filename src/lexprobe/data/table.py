"""From rows of cells to named columns: finds the header, below any title, in one row or two."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from pathlib import Path

from lexprobe.data.cells import Sheet, hint, read_sheets
from lexprobe.data.numbers import MISSING, could_be_thousands, is_number, to_float
from lexprobe.runtime.errors import UserError, suggest
from lexprobe.study.ratings import RatingsSettings

MAX_ROWS_ABOVE_HEADER = 100


def key(name: str) -> str:
    """What is left of a name without its letter case, spaces, dots, underscores and hyphens."""
    return re.sub(r"[\s._\-\u200b\ufeff]+", "", unicodedata.normalize("NFKC", name).casefold())


@dataclass(frozen=True, eq=False)
class Column:
    """`position` counts from 1. `missing` holds the cells, in lower case, that mean "no value"."""

    name: str
    position: int
    cells: tuple[str, ...]
    missing: frozenset[str]

    @cached_property
    def key(self) -> str:
        return key(self.name)

    @property
    def label(self) -> str:
        return self.name or f"column {self.position}"

    @cached_property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell.casefold() not in self.missing]

    @cached_property
    def numbers(self) -> list[str]:
        return list(filter(is_number, self.filled))

    @property
    def is_numeric(self) -> bool:
        """Mostly numbers, so that a stray text is a mistake and not a sign of a text column."""
        return 0 < len(self.filled) <= 2 * len(self.numbers)


@dataclass(frozen=True)
class Table:
    """Cell i of each column is on line `lines[i]` of the sheet."""

    sheet: Sheet
    columns: list[Column]
    lines: list[int]

    @property
    def path(self) -> Path:
        return self.sheet.path

    def where(self, row: int) -> str:
        return self.sheet.where(self.lines[row])

    def named(self, *names: str) -> list[Column]:
        keys = set(map(key, names))
        return [column for column in self.columns if column.key in keys]


def read_table(path: Path, settings: RatingsSettings, word_names: Collection[str]) -> Table:
    """The file's one table. A header is known by a cell in `word_names`, or else by its shape."""
    sheets = sheets_named(
        settings.sheet, read_sheets(path, settings.encoding, settings.delimiter), path
    )
    word_keys = set(map(key, word_names))
    missing = missing_marks(settings.missing, sheets)
    headers = [(sheet, _find_header(sheet.rows, word_keys)) for sheet in sheets]
    tables = [_split(sheet, at, word_keys, missing) for sheet, at in headers if at is not None]
    if not tables:
        raise UserError(
            f"{path} holds no table of ratings. It needs a header row such as "
            "`word,valence,arousal`, and below it a row per word. If its cells are not "
            f"separated by commas, semicolons, tabs or bars, set {hint('delimiter', 'MARK')}."
        )
    rated = [table for table in tables if any(column.is_numeric for column in table.columns)]
    with_words = [table for table in rated if table.named(*word_names)]
    tables = with_words or rated or tables[:1]
    if len(tables) > 1:
        listed = ", ".join(f"'{table.sheet.name}'" for table in tables)
        raise UserError(f"{path} has tables on the sheets {listed}. Set {hint('sheet', 'NAME')}.")
    return tables[0]


def sheets_named(name: str | None, sheets: list[Sheet], path: Path) -> list[Sheet]:
    """Without a name, all of them."""
    if name is None:
        return sheets
    if found := [sheet for sheet in sheets if key(sheet.name or "") == key(name)]:
        return found
    names = [sheet.name for sheet in sheets if sheet.name is not None]
    fix = suggest(name, names) if names else "Remove the setting `sheet`."
    raise UserError(f"{path} has no sheet '{name}'. {fix}")


def missing_marks(own: Collection[str], sheets: list[Sheet]) -> frozenset[str]:
    """The cells, in lower case, that mean "no value": the usual ones and the user's `own`."""
    return MISSING | _spellings({cell.strip().casefold() for cell in own}, sheets)


def _spellings(marks: set[str], sheets: list[Sheet]) -> set[str]:
    """The marks, and the cells that give the same number in another way, as `-99.0` does."""

    def value(cell: str) -> float | None:
        return to_float(cell.replace(",", "."), ".")

    if not (codes := set(map(value, marks)) - {None}):
        return marks
    cells = {cell for sheet in sheets for row in sheet.rows for cell in row}
    unambiguous = (cell for cell in cells if not could_be_thousands(cell, ","))
    return marks | {cell.casefold() for cell in unambiguous if value(cell) in codes}


def _find_header(rows: list[list[str]], word_keys: set[str]) -> int | None:
    top = rows[: MAX_ROWS_ABOVE_HEADER + 1]
    widths = [sum(map(bool, row)) for row in top]
    # A data row has a number and is not much narrower than the rows below it, as a title is.
    usual = sorted(widths[len(top) // 2 :] or [0])[len(top) // 4]
    holds_data = [
        any(map(is_number, row)) and 2 * width > usual and width > 1
        for row, width in zip(top, widths, strict=True)
    ]
    first_data = holds_data.index(True) if any(holds_data) else len(top)
    # Attributes may be named by numbers, but a row further down may be the word "word".
    named = [
        at
        for at, row in enumerate(top)
        if widths[at] > 1
        and not word_keys.isdisjoint(map(key, row))
        and (at <= first_data or not any(map(is_number, row)))
    ]
    if named:  # a title may hold such a cell too, but is narrower
        return max(named, key=lambda at: (widths[at], not holds_data[at]))
    above = range(first_data if any(holds_data) else 0)
    return max(above, key=widths.__getitem__, default=None)


def _split(sheet: Sheet, at: int, word_keys: set[str], missing: frozenset[str]) -> Table:
    names, start = sheet.rows[at], at + 1
    if start < len(sheet.rows) and _is_second_header(names, sheet.rows[start], word_keys):
        lower, start = sheet.rows[start], start + 1
        spans = any(below and not above for above, below in zip_longest(names, lower))
        if spans or _has_twins(names):  # otherwise it only describes the columns, as units do
            names = _join_headers(names, lower)
    elif at > 0 and _has_twins(names) and sum(map(bool, sheet.rows[at - 1])) > 1:
        names = _join_headers(sheet.rows[at - 1], names)
    header = sheet.rows[at:start]  # files that were joined repeat it
    kept = [row for row in range(start, len(sheet.rows)) if sheet.rows[row] not in header]
    rows, lines = [sheet.rows[row] for row in kept], [sheet.lines[row] for row in kept]
    if sheet.delimiter is not None:
        names = with_row_numbers(names, rows)
        if word_keys.isdisjoint(map(key, names)) and _has_row_names(sheet, rows, len(names)):
            names = ["", *names]
        _check_widths(sheet, rows, lines, len(names))
    columns = [
        Column(unicodedata.normalize("NFC", " ".join(name.split())), position, (*cells,), missing)
        for position, (name, *cells) in enumerate(zip_longest(names, *rows, fillvalue=""), 1)
    ]
    return Table(sheet, [column for column in columns if column.name or column.filled], lines)


def with_row_numbers(header: list[str], rows: list[list[str]]) -> list[str]:
    """R's write.table starts each row with its number, and leaves that column out of the header."""
    is_short = all(len(row) == len(header) + 1 and row[0].isdecimal() and row[-1] for row in rows)
    return ["", *header] if header and rows and is_short else header


def _has_row_names(sheet: Sheet, rows: list[list[str]], width: int) -> bool:
    """It leaves out a column of words too. Between commas, the spare cell could be decimals."""
    if not all(len(row) == width + 1 and row[-1] for row in rows):
        return False
    return sheet.delimiter != "," or any("." in cell for row in rows for cell in row[1:])


def _is_second_header(upper: list[str], lower: list[str], word_keys: set[str]) -> bool:
    """Names alone, such as M and SD, with none of its own for the column of words."""
    words = next((at for at, name in enumerate(upper) if key(name) in word_keys), None)
    if words is None or any(map(is_number, lower)):
        return False
    return len(lower) > words and lower[words] in ("", upper[words])


def _has_twins(names: list[str]) -> bool:
    keys = [key(name) for name in names if name]
    return len(set(keys)) < len(keys)


def _join_headers(upper: list[str], lower: list[str]) -> list[str]:
    """An upper name spans the columns up to the next one, as a merged cell does."""
    names, group = [], ""
    for above, below in zip_longest(upper, lower, fillvalue=""):
        group = above or (group if below else "")
        names.append(below if group == below else f"{group} {below}".strip())
    return names


def _check_widths(sheet: Sheet, rows: list[list[str]], lines: list[int], width: int) -> None:
    for row, line in zip(rows, lines, strict=True):
        if any(row[width:]) and any(map(is_number, row)):
            raise UserError(
                f"{sheet.where(line)} has {len(row)} cells, but the header has {width}. Give "
                f"every column a name, and put a cell that holds {sheet.delimiter!r} in quotes."
            )
    may_be_cut = len(rows) > 1 and sheet.ends_inside_line and any(map(is_number, rows[-1]))
    if may_be_cut and len(rows[-1]) < min(width, *map(len, rows[:-1])):
        raise UserError(
            f"{sheet.where(lines[-1])} has {len(rows[-1])} of {width} cells and ends the "
            "file, which seems to be cut short. Copy it again, or complete the line."
        )
