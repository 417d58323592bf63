"""Named columns of text cells."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat
from pathlib import Path

import numpy as np

from lexprobe.data.sheets.cells import UNCALCULATED, Sheet
from lexprobe.runtime.arrays import Floats
from lexprobe.runtime.errors import UserError, suggest
from lexprobe.runtime.progress import log

MAX_WORD_LENGTH = 1000
SUMMARIES = {"total", "totals", "sum", "mean", "average"}

is_number = re.compile(r"[-+−]?(\d+([.,]\d+)*[.,]?|[.,]\d+)([eE][-+]?\d+)?").fullmatch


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
    def rough(self) -> Floats:
        """A number or NaN for each cell, with any comma taken for a decimal mark."""
        values = {cell: rough_number(cell) for cell in self.filled}
        return np.fromiter(map(values.get, self.cells, repeat(np.nan)), float, len(self.cells))

    @property
    def numbers(self) -> Floats:
        return self.rough[np.isfinite(self.rough)]

    @property
    def is_whole(self) -> bool:
        return bool(len(self.numbers) and (self.numbers % 1 == 0).all())

    @cached_property
    def filled(self) -> dict[str, int]:
        """Each cell that has a value, and how often it comes."""
        return {c: n for c, n in Counter(self.cells).items() if c.casefold() not in self.missing}

    @cached_property
    def is_numeric(self) -> bool:
        """Mostly numbers, so that a stray text is a mistake and not a sign of a text column."""
        return self.is_mostly(is_number)

    def is_mostly(self, matches: Callable[[str], object]) -> bool:
        n_matches = sum(n for cell, n in self.filled.items() if matches(cell))
        return 0 < sum(self.filled.values()) <= 2 * n_matches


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

    def column(self, name: str, setting: str) -> Column:
        """The one that a setting asks for, by its name or else by its number."""
        exact = [column for column in self.columns if column.label == name]
        found = exact or self.named(name) or [c for c in self.columns if str(c.position) == name]
        if not found:
            fix = suggest(name, [column.label for column in self.columns])
            raise UserError(f"{self.path} has no column '{name}' (setting `{setting}`). {fix}")
        self.refuse_twins(found)
        return found[0]

    def refuse_twins(self, columns: list[Column]) -> None:
        if len(columns) > 1:
            raise UserError(
                f"{self.path}: columns {columns[0].position} and {columns[1].position} are both "
                f"called '{columns[0].name}'. Rename or remove one of them."
            )

    def take(self, rows: list[int]) -> Table:
        if len(rows) == len(self.lines):
            return self
        columns = [replace(c, cells=tuple(c.cells[row] for row in rows)) for c in self.columns]
        return Table(self.sheet, columns, [self.lines[row] for row in rows])

    def words(self, column: Column) -> list[str]:
        """As written, less what joining files and pasting from the web leave around a word."""
        for row, word in enumerate(column.cells):
            if "\n" in word or len(word) > MAX_WORD_LENGTH or word == UNCALCULATED:
                raise UserError(
                    f"{self.where(row)}: {word[:40]!r} is no word. Look for a stray quotation "
                    "mark, or for a formula without a stored value."
                )
        return [unicodedata.normalize("NFC", c).strip(" \ufeff\u200b") or c for c in column.cells]

    def with_words(self, rows: list[int], columns: Iterable[Column]) -> list[int]:
        """Those of the `rows` that have their words. A few may lack one, as pandas drops `null`."""
        for column in columns:
            if lacking := [row for row in rows if not column.cells[row]]:
                lines = ", ".join(str(self.lines[row]) for row in lacking[:20])
                fault = f"{self.path} has no word in '{column.label}' on these lines: {lines}."
                if len(lacking) > max(3, len(rows) // 20) or 2 * len(lacking) >= len(rows):
                    raise UserError(f"{fault} Add the words, or delete the {len(lacking)} rows.")
                log.warning("%s They are left out, %d in all.", fault, len(lacking))
                rows = [row for row in rows if column.cells[row]]
        return rows


def rough_number(cell: str) -> float:
    is_plain = is_number(cell) and cell.count(".") + cell.count(",") < 2
    return float(cell.replace(",", ".").replace("−", "-")) if is_plain else np.nan
