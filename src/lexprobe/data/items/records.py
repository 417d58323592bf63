"""Which column of a file of items holds which part of an item."""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lexprobe.data.norms.roles import role_of
from lexprobe.data.sheets.numbers import read_numbers
from lexprobe.data.sheets.reader import as_table, read_sheet
from lexprobe.data.sheets.table import SUMMARIES, Column, Table
from lexprobe.runtime.errors import UserError, hint, suggest
from lexprobe.runtime.progress import log
from lexprobe.study.benchmarks import BenchmarkSettings

_REMARKS = {"pos", "note", "notes", "comment", "comments", "remark", "remarks"}


@dataclass(frozen=True)
class Part:
    """A header calls it by `name` or an alias. A row without it is left out if it `may_lack`."""

    name: str
    aliases: tuple[str, ...] = ()
    number: bool = False
    optional: bool = False
    may_lack: bool = False

    def column_in(self, table: Table, taken: Sequence[Column] = ()) -> Column | None:
        found = (column for name in (self.name, *self.aliases) for column in table.named(name))
        free = (c for c in found if c not in taken and (self.number or not _is_bookkeeping(c)))
        return next(free, None)


@dataclass(frozen=True)
class Records:
    """The rows of `table` are the items."""

    table: Table
    columns: dict[str, Column]
    settings: BenchmarkSettings

    def __contains__(self, part: str) -> bool:
        return part in self.columns

    def __len__(self) -> int:
        return len(self.table.lines)

    def where(self, row: int) -> str:
        return self.table.where(row)

    def text(self, part: str) -> list[str]:
        return list(self.columns[part].cells)

    def words(self, part: str) -> list[str]:
        return self.table.words(self.columns[part])

    def labels(self, part: str) -> list[str]:
        """In one spelling, so that `Animal.` and `animal` are one label."""
        return [unicodedata.normalize("NFKC", c).lower().rstrip(".") for c in self.words(part)]

    def numbers(self, part: str) -> list[float]:
        """NaN where an optional part is missing."""
        fix = _other_column(self.table, self.settings, self.columns, part, number=True)
        values = read_numbers(self.table, [self.columns[part]], self.settings, lambda _: fix)
        return list(map(float, values[:, 0]))


def read_records(path: Path, settings: BenchmarkSettings, parts: Sequence[Part]) -> Records:
    return records_of(read_table(path, settings, parts), settings, parts)


def read_table(path: Path, settings: BenchmarkSettings, parts: Sequence[Part]) -> Table:
    return as_table(read_sheet(path, settings), settings, names_of(parts, settings))


def names_of(parts: Sequence[Part], settings: BenchmarkSettings) -> list[str]:
    own = [name for name in settings.columns.values() if not name.isdecimal()]
    return [*own, *(name for part in parts for name in (part.name, *part.aliases))]


def records_of(table: Table, settings: BenchmarkSettings, parts: Sequence[Part]) -> Records:
    """Parts are found by `settings.columns`, then by the header, then by their order."""
    columns = named_columns(table, settings, parts)
    has_header = any(column.name for column in table.columns)
    for number in (False, True):
        wanted = [part for part in parts if part.number == number and part.name not in columns]
        free = [c for c in spare_columns(table, [*columns.values()]) if c.is_numeric == number]
        required = [part for part in wanted if not part.optional]
        if not has_header and len(required) < len(free) <= len(wanted):
            present = [part for part in wanted if part.optional][: len(free) - len(required)]
            required = [part for part in wanted if not part.optional or part in present]
        if required and len(free) != len(required):
            part, header = required[0].name, ",".join(p.name for p in parts if not p.optional)
            raise UserError(
                f"{table.path}: it is not clear which column holds each item's `{part}`. The "
                f"columns are {listed(table)}. Name them in a header such as `{header}`, or set "
                f"{_other_column(table, settings, columns, part, number=number)}."
            )
        columns |= {part.name: column for part, column in zip(required, free, strict=False)}
    return complete_records(table, settings, parts, columns)


def named_columns(
    table: Table, settings: BenchmarkSettings, parts: Sequence[Part]
) -> dict[str, Column]:
    columns = {}
    for part_name, name in settings.columns.items():
        if part_name not in (known := [part.name for part in parts]):
            raise UserError(f"columns: an item has no '{part_name}'. {suggest(part_name, known)}")
        numbered = (column for column in table.columns if str(column.position) == name)
        columns[part_name] = next(numbered, None) or table.column(name, "columns")
    for part in parts:
        if part.name not in columns and (column := part.column_in(table, [*columns.values()])):
            table.refuse_twins(table.named(column.name))
            columns[part.name] = column
            is_score = part.number and not part.optional and settings.dataset is None
            if is_score and (other := part.column_in(table, [*columns.values()])):
                raise UserError(
                    f"{table.path}: both '{column.name}' and '{other.name}' may hold the "
                    f"`{part.name}`. Choose one, as in "
                    f"{hint('columns', settings.columns | {part.name: column.name})}."
                )
    return columns


def spare_columns(table: Table, taken: Sequence[Column] = ()) -> list[Column]:
    """Those that may hold a part: no index, count, spread or column of remarks."""
    spare = [c for c in table.columns if c not in taken and c.key not in _REMARKS]
    first, steps = table.columns[0], np.diff(table.columns[0].numbers)
    is_index = first.is_numeric and first.is_whole and (steps > 0).sum() >= 0.75 * len(steps)
    return [c for c in spare if not _is_bookkeeping(c) and not (c is first and is_index)]


def complete_records(
    table: Table, settings: BenchmarkSettings, parts: Sequence[Part], columns: dict[str, Column]
) -> Records:
    """Without notes, totals, and the rows that lack a number or a part that they may lack."""
    required = [part for part in parts if not part.optional]
    needed = [(part, columns[part.name]) for part in required if part.number or part.may_lack]
    kept = [
        row
        for row in range(len(table.lines))
        if all(columns[part.name].cells[row] for part in required) or not _is_remark(table, row)
        if all(c.cells[row].casefold() not in (c.missing if p.number else [""]) for p, c in needed)
    ]
    if not (kept := table.with_words(kept, [columns[part.name] for part in required])):
        raise UserError(f"{table.path} holds no complete item. Give one in each row.")
    if settings.dataset is None:
        taken = ", ".join(f"{name} from '{column.label}'" for name, column in columns.items())
        log.info("%s: %d rows; %s.", table.path, len(kept), taken)
        if left_out := sorted({*range(len(table.lines))} - {*kept}):
            log.info("%d incomplete left out, as %s.", len(left_out), table.where(left_out[0]))
    items = table.take(kept)
    cut = dict(zip(table.columns, items.columns, strict=True))
    return Records(items, {name: cut[column] for name, column in columns.items()}, settings)


def listed(table: Table) -> str:
    return ", ".join(f"{c.label} ({c.cells[0][:20]!r})" for c in table.columns[:20])


def or_none(numbers: Sequence[float]) -> list[float | None]:
    """For JSON, which has no NaN."""
    return [None if math.isnan(number) else number for number in numbers]


def _is_bookkeeping(column: Column) -> bool:
    is_named = bool(column.name) and column.is_numeric
    return is_named and role_of(column) not in ("rating", "plain", "open")


def _is_remark(table: Table, row: int) -> bool:
    cells = [column.cells[row] for column in table.columns if column.cells[row]]
    is_total = row == len(table.lines) - 1 and cells[0].casefold() in SUMMARIES
    return is_total or (len(cells) == 1 and " " in cells[0])


def _other_column(
    table: Table, settings: BenchmarkSettings, taken: dict[str, Column], part: str, *, number: bool
) -> str:
    """The setting that gives the part another column, with a likely one as the example."""
    free = [c for c in spare_columns(table, [*taken.values()]) if c.is_numeric == number]
    example = (free or table.columns[-1:])[0]
    name = example.name if example.name and not example.name.isdecimal() else str(example.position)
    return f"`columns` to the right one, as in {hint('columns', settings.columns | {part: name})}"
