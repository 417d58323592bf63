"""A file of items as columns. Unlike a table of ratings, it needs neither header nor numbers."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import pairwise, zip_longest
from pathlib import Path

from lexprobe.data.cells import MAX_CELLS, Sheet, hint, read_sheets
from lexprobe.data.numbers import is_number
from lexprobe.data.table import Column, Table, key, missing_marks, sheets_named, with_row_numbers
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.progress import log
from lexprobe.study.benchmarks import BenchmarkSettings

MAX_ROWS_ABOVE_ITEMS = 30
_ROWS_FOR_SHAPE = 500
# A mistake in the first item's number must not make a header of it.
_LIKE_A_NUMBER = re.compile(r"[-+−]?([.,]?\d|inf(inity)?$)|.*\d[.,]\d|#.*[!?]$", re.IGNORECASE)


def read_sheet(path: Path, settings: BenchmarkSettings, *, quoted: bool | None = True) -> Sheet:
    """The file's rows, without `# comments`. Rows of one cell each are words between spaces."""
    sheets = read_sheets(path, settings.encoding, settings.delimiter, quoted=quoted)
    filled = [sheet for sheet in sheets_named(settings.sheet, sheets, path) if sheet.rows]
    wide = [sheet for sheet in filled if _usual(map(_n_filled, sheet.rows)) > 1]
    if len(wide or filled) > 1:
        listed = ", ".join(f"'{sheet.name}'" for sheet in wide or filled)
        raise UserError(f"{path} has tables on the sheets {listed}. Set {hint('sheet', 'NAME')}.")
    for sheet in wide or filled:
        sheet = only_rows(sheet, [not row[0].startswith("# ") for row in sheet.rows])
        if sheet.rows:
            return sheet if wide or settings.delimiter else _split_at_spaces(sheet)
    raise UserError(f"{path} holds no items. Give one in each row.")


def only_rows(sheet: Sheet, kept: Sequence[bool]) -> Sheet:
    at = [row for row, is_kept in enumerate(kept) if is_kept]
    rows, lines = [sheet.rows[row] for row in at], [sheet.lines[row] for row in at]
    ends_so = sheet.ends_inside_line and bool(kept and kept[-1])
    return replace(sheet, rows=rows, lines=lines, ends_inside_line=ends_so)


def as_table(sheet: Sheet, settings: BenchmarkSettings, names: Collection[str]) -> Table:
    """Without a header, the columns have no names. `names` are some that a header may hold."""
    header_at, start = _find_items(sheet.rows, set(map(key, names)), settings.header)
    header = [] if header_at is None else sheet.rows[header_at]
    kept = [at >= start and row != header for at, row in enumerate(sheet.rows)]
    body = only_rows(sheet, kept)
    if not body.rows:
        raise UserError(f"{sheet.path} holds no items. Give one in each row, below any header.")
    width = _usual(map(len, body.rows))
    header = with_row_numbers(header, body.rows)
    if sheet.delimiter is not None:
        _check_widths(body, len(header) or width, width)
    header = [] if _counts_columns(header) else header
    missing = missing_marks(settings.missing, [body])
    columns = [
        Column(" ".join(name.split()), position, (*cells,), missing)
        for position, (name, *cells) in enumerate(zip_longest(header, *body.rows, fillvalue=""), 1)
    ]
    return Table(sheet, [column for column in columns if any(column.cells)], body.lines)


def is_index(column: Column, table: Table) -> bool:
    """A first column of whole numbers that mostly count up."""
    cells = [cell.rstrip(".") for cell in column.cells if cell[:1].isdecimal()]
    if column is not table.columns[0] or not column.is_numeric:
        return False
    if not all(cell.isdecimal() and len(cell) < 20 for cell in cells):
        return False
    return 2 * sum(int(a) < int(b) for a, b in pairwise(cells)) >= 1.5 * (len(cells) - 1)


def is_section(row: list[str]) -> bool:
    """A line such as `: capitals`, with which word2vec's file of analogies opens a section."""
    cells = [cell for cell in row if cell]
    return cells[0].startswith(":") and (cells[0] == ":" or len(cells) == 1)


def _split_at_spaces(sheet: Sheet) -> Sheet:
    mark = sheet.delimiter or " "
    rows = [mark.join(filter(None, row)).split() for row in sheet.rows]
    if max(map(len, rows)) * len(rows) > MAX_CELLS:
        raise UserError(f"{sheet.path} is too large for a table: over {MAX_CELLS:,} cells.")
    return replace(sheet, rows=rows, delimiter=" ")


def _counts_columns(row: list[str]) -> bool:
    """The header that pandas or R gives to a table without one."""
    numbers = range(_n_filled(row))
    return [*filter(None, row)] in ([*map(str, numbers)], [f"V{n + 1}" for n in numbers])


def _find_items(
    rows: list[list[str]], names: set[str], has_header: bool | None
) -> tuple[int | None, int]:
    """The header's row, if there is one, and that of the first item."""
    if not rows:
        return None, 0
    sample = rows[-_ROWS_FOR_SHAPE:]
    usual = _usual(map(_n_filled, sample))
    numeric = [
        at
        for at, cells in enumerate(zip_longest(*sample, fillvalue=""))
        if 2 * sum(map(is_number, cells)) >= len(sample)
    ]

    def numbers_in(row: list[str]) -> list[bool]:
        return [bool(_LIKE_A_NUMBER.match(row[at])) for at in numeric if at < len(row) and row[at]]

    top = list(enumerate(rows[:MAX_ROWS_ABOVE_ITEMS]))
    wide = [at for at, row in top if _n_filled(row) > max(1, usual // 2)] or [0]
    if has_header is not None:
        return (wide[0], wide[0] + 1) if has_header else (None, wide[0])
    for at in wide[:4]:
        row = rows[at]
        has_words_for_numbers = not numeric or not all(numbers_in(row) or [False])
        if _counts_columns(row) or (len(names & {*map(key, row)}) > 1 and has_words_for_numbers):
            return at, at + 1
    if numeric:
        first = next((at for at in wide if any(numbers_in(rows[at]))), wide[0])
        above = [at for at in wide if at < first and numbers_in(rows[at])]
        return (above[-1] if above else None), first
    if _names_a_label(rows[wide[0] :]):
        log.info("The row %r is taken for a header.", ", ".join(rows[wide[0]])[:80])
        return wide[0], wide[0] + 1
    return None, wide[0]


def _names_a_label(rows: list[list[str]]) -> bool:
    """Whether the first row has the one unique cell of a column in which all others repeat."""
    for cells in zip_longest(*rows, fillvalue=""):
        unique = [cell for cell, count in Counter(cells).items() if count == 1]
        if len(cells) > 4 and unique == [cells[0]] and sum(map(bool, cells)) > 4:
            return True
    return False


def _check_widths(body: Sheet, widest: int, usual: int) -> None:
    for row, line in zip(body.rows, body.lines, strict=True):
        if any(row[widest:]):
            raise UserError(
                f"{body.where(line)} has {len(row)} cells, where {widest} are expected. Put a cell "
                f"that holds {body.delimiter!r} in quotes, or save the table with tabs."
            )
    last = body.rows[-1]
    if body.ends_inside_line and len(last) < usual and " " not in last[0]:
        raise UserError(
            f"{body.where(body.lines[-1])} has {len(last)} of {usual} cells and ends the file, "
            "which seems to be cut short. Copy it again, or complete the line."
        )


def _n_filled(row: list[str]) -> int:
    return len(row) - row.count("")


def _usual(counts: Iterable[int]) -> int:
    """The commonest, and of those the highest."""
    return max((times, count) for count, times in Counter(counts).items())[1]
