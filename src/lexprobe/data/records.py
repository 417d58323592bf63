"""Which column of a file of items holds which part of an item."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lexprobe.data.cells import hint
from lexprobe.data.columns import is_bookkeeping
from lexprobe.data.grid import as_table, is_index, read_sheet
from lexprobe.data.table import Column, Table, key
from lexprobe.data.values import SUMMARIES, check_word, read_values, refuse_missing_codes
from lexprobe.runtime.errors import UserError, suggest
from lexprobe.runtime.progress import log
from lexprobe.study.benchmarks import BenchmarkSettings

_REMARKS = {"pos", "note", "notes", "comment", "comments", "remark", "remarks"}
_TAG = re.compile(r"(?<=.)-[nvjar]$")


@dataclass(frozen=True)
class Part:
    """A header calls it by `name` or an alias. A row without it is left out if it `may_lack`."""

    name: str
    aliases: tuple[str, ...] = ()
    number: bool = False
    optional: bool = False
    may_lack: bool = False

    def column_in(self, table: Table, taken: Sequence[Column] = ()) -> Column | None:
        for name in (self.name, *self.aliases):
            for column in table.named(name):
                is_an_index = column.is_numeric and not self.number and is_bookkeeping(column)
                if column not in taken and not is_an_index:
                    return column
        return None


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
        return plain_words(self.table, self.columns[part])

    def labels(self, part: str) -> list[str]:
        """In one spelling, so that `Animal.` and `animal` are one label."""
        cells = self.columns[part].cells
        for row, cell in enumerate(cells):
            check_word(self.table, row, cell)
        return [unicodedata.normalize("NFKC", cell).lower().rstrip(".") for cell in cells]

    def numbers(self, part: str) -> list[float]:
        """NaN where an optional part is missing."""
        columns = [self.columns[part]]
        fix = hint("columns", f"{{{part}: NAME}}")
        values = read_values(self.table, columns, self.settings.decimal, fix)
        if not self.settings.missing:
            refuse_missing_codes(self.table, columns, values)
        numbers: list[float] = values[:, 0].tolist()
        return numbers


def read_records(
    path: Path, settings: BenchmarkSettings, parts: Sequence[Part], *, quoted: bool | None = True
) -> Records:
    """Parts are found by `settings.columns`, then by the header, then by their order."""
    table = as_table(read_sheet(path, settings, quoted=quoted), settings, names_of(parts, settings))
    return records_of(table, settings, parts)


def names_of(parts: Sequence[Part], settings: BenchmarkSettings) -> list[str]:
    own = [name for name in settings.columns.values() if not name.isdecimal()]
    return [*own, *(name for part in parts for name in (part.name, *part.aliases))]


def records_of(table: Table, settings: BenchmarkSettings, parts: Sequence[Part]) -> Records:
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
            raise _unclear(table, parts, required[0])
        columns |= {part.name: column for part, column in zip(required, free, strict=False)}
    return complete_records(table, settings, parts, columns)


def named_columns(
    table: Table, settings: BenchmarkSettings, parts: Sequence[Part]
) -> dict[str, Column]:
    columns = {}
    for part_name, name in settings.columns.items():
        if part_name not in (known := [part.name for part in parts]):
            raise UserError(f"columns: an item has no '{part_name}'. {suggest(part_name, known)}")
        found = [c for c in table.columns if str(c.position) == name] or table.named(name)
        if not found:
            labels = [column.name or str(column.position) for column in table.columns]
            raise UserError(f"{table.path} has no column '{name}'. {suggest(name, labels)}")
        columns[part_name] = found[0]
    for part in parts:
        if part.name not in columns and (column := part.column_in(table, [*columns.values()])):
            if len(table.named(column.name)) > 1:
                raise _unclear(table, parts, part)
            columns[part.name] = column
    return columns


def spare_columns(table: Table, taken: Sequence[Column] = ()) -> list[Column]:
    """Those that may hold a part: no index, count, spread or column of remarks."""
    return [
        column
        for column in table.columns
        if column not in taken
        and not (is_index(column, table) or key(column.name) in _REMARKS)
        and not (column.is_numeric and is_bookkeeping(column))
    ]


def complete_records(
    table: Table, settings: BenchmarkSettings, parts: Sequence[Part], columns: dict[str, Column]
) -> Records:
    """Without notes, totals, and the rows that lack a number or a part that they may lack."""
    required = [part for part in parts if not part.optional]
    kept, left_out = [], []
    for row in range(len(table.lines)):
        lacking = [part for part in required if _lacks(columns[part.name], row, part)]
        if not lacking:
            kept.append(row)
        elif all(part.number or part.may_lack for part in lacking) or _is_remark(table, row):
            left_out.append(row)
        else:
            raise UserError(
                f"{table.where(row)} has nothing in {_label(columns[lacking[0].name])}, the "
                f"item's `{lacking[0].name}`. Complete the row, or delete it."
            )
    if not kept:
        raise UserError(f"{table.path} holds no complete item. Give one in each row.")
    if settings.dataset is None:
        taken = ", ".join(f"{name} from {_label(column)}" for name, column in columns.items())
        log.info("%s: %d rows; %s.", table.path, len(kept), taken)
        if left_out:
            log.info("%d incomplete left out, as %s.", len(left_out), table.where(left_out[0]))
    cut = {c: replace(c, cells=tuple(c.cells[row] for row in kept)) for c in table.columns}
    table = Table(table.sheet, list(cut.values()), [table.lines[row] for row in kept])
    return Records(table, {name: cut[column] for name, column in columns.items()}, settings)


def plain_words(table: Table, column: Column) -> list[str]:
    """Without what a whole column has in common: capitals, or tags such as that of `berry-n`."""
    words = [unicodedata.normalize("NFC", cell) for cell in column.cells]
    for row, word in enumerate(words):
        check_word(table, row, word)
    if 2 * sum(_TAG.search(word) is not None for word in words) > len(words):
        words = [_TAG.sub("", word) for word in words]
    in_capitals = all(word == word.upper() for word in words)
    return [word.lower() for word in words] if in_capitals else words


def or_none(numbers: Sequence[float]) -> list[float | None]:
    """For JSON, which has no NaN."""
    return [None if math.isnan(number) else number for number in numbers]


def _lacks(column: Column, row: int, part: Part) -> bool:
    cell = column.cells[row]
    return cell.casefold() in column.missing if part.number else not cell


def _is_remark(table: Table, row: int) -> bool:
    cells = [column.cells[row] for column in table.columns if column.cells[row]]
    is_total = row == len(table.lines) - 1 and cells[0].casefold() in SUMMARIES
    return is_total or (len(cells) == 1 and " " in cells[0])


def _label(column: Column) -> str:
    return f"'{column.name}'" if column.name else column.label


def _unclear(table: Table, parts: Sequence[Part], part: Part) -> UserError:
    header = ",".join(one.name for one in parts if not one.optional)
    found = ", ".join(f"{_label(c)} ({c.cells[0][:20]!r})" for c in table.columns[:12])
    return UserError(
        f"{table.path}: it is not clear which column holds each item's `{part.name}`"
        f"{', a number' if part.number else ''}. The columns are {found}. Name them in a header "
        f"such as `{header}`, or set {hint('columns', f'{{{part.name}: NUMBER}}')}."
    )
