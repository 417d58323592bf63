"""The numbers in a table's columns, as people write them: with a decimal point or a comma."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from lexprobe.data.sheets.cells import UNCALCULATED
from lexprobe.data.sheets.table import Column, Table, is_number
from lexprobe.runtime.arrays import Floats
from lexprobe.runtime.errors import UserError, hint
from lexprobe.study.ratings import TableSettings

_LARGEST = 1e15  # learners square ratings in float32
_USUAL_CODES = (-9999, -999, -99, 99, 999, 9999)
_is_grouped = {
    ",": re.compile(r"[-+−]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?").fullmatch,
    ".": re.compile(r"[-+−]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?").fullmatch,
}


def read_numbers(
    table: Table,
    columns: Sequence[Column],
    settings: TableSettings,
    instead: Callable[[Column], str],
) -> Floats:
    """(rows, columns), NaN where missing. `instead` says what to set if a column is wrong."""
    mark = {"point": ".", "comma": ",", None: ""}[settings.decimal] or _decimal_mark(table, columns)
    values = np.empty((len(table.lines), len(columns)))
    for at, column in enumerate(columns):
        parsed = {cell: _to_float(cell, mark) for cell in column.filled}
        for cell in (cell for cell, value in parsed.items() if value is None):
            fault = _fault(table, columns, column.cells.index(cell), cell, settings, mark)
            other = f"If the column is the wrong one, set {instead(column)}."
            raise UserError(f"{_place(table, column, cell)} {fault}. {other}")
        values[:, at] = [parsed.get(cell, np.nan) for cell in column.cells]
        if not settings.missing:
            _refuse_missing_codes(table, column, values[:, at])
    return values


def _to_float(cell: str, mark: str) -> float | None:
    separator = "," if mark == "." else "."
    if not is_number(cell) or cell.count(mark) > 1:
        return None
    if separator in cell and not _is_grouped[separator](cell):
        return None
    value = float(cell.replace(separator, "").replace(mark, ".").replace("−", "-"))
    return value if abs(value) <= _LARGEST else None


def _fault(
    table: Table, columns: Sequence[Column], row: int, cell: str, settings: TableSettings, mark: str
) -> str:
    if cell == UNCALCULATED:
        return "is a formula without a stored value. Open the workbook and save it again"
    if is_number(cell):
        return f"is not a number within ±{_LARGEST:g} with the decimal mark {mark!r}. Correct it"
    fault = "is not a number. Correct it or leave it blank"
    if row < (first := min(int(np.isfinite(column.rough).argmax()) for column in columns)):
        fault = (
            f"is not a number, and the first is on line {table.lines[first]}. Delete any further "
            "header rows, so that one row names the columns, or correct the cell"
        )
    return f"{fault}. If it means 'not rated', set {hint('missing', [*settings.missing, cell])}"


def _refuse_missing_codes(table: Table, column: Column, values: Floats) -> None:
    """Stop at a number that usually means "not rated", if it is far off its column's scale."""
    is_code = np.isin(values, _USUAL_CODES)
    ratings = values[~is_code & ~np.isnan(values)]
    for code in np.unique(values[is_code]) if len(ratings) > 2 else []:
        if abs(code) > 9 * np.abs(ratings).max() or code < 0 <= ratings.min():
            cell = column.cells[int((values == code).argmax())]
            raise UserError(
                f"{_place(table, column, cell)} is far from the other ratings, {ratings.min():g} "
                f"to {ratings.max():g}. If it means 'not rated', set "
                f"{hint('missing', [f'{code:g}'])}; if it is a rating, {hint('missing', ['na'])}."
            )


def _decimal_mark(table: Table, columns: Sequence[Column]) -> str:
    def having(mark: str, among: Sequence[Column]) -> list[tuple[Column, str]]:
        return [(c, cell) for c in among for cell in c.filled if mark in cell and is_number(cell)]

    if not (commas := having(",", columns)):
        return "."
    place = _place(table, *commas[0])
    fix = f"Set {hint('decimal', 'point')} or {hint('decimal', 'comma')}"
    for point in having(".", columns)[:1]:
        raise UserError(f"{place} has a comma, and {_place(table, *point)} has a point. {fix}.")
    # Programs separate cells by semicolons where the comma is the decimal mark.
    may_be_thousands = all(_is_grouped[","](cell) for _, cell in having(",", table.columns))
    if may_be_thousands and table.sheet.delimiter != ";":
        raise UserError(f"{place} may have a decimal comma or a thousands separator. {fix}.")
    return ","


def _place(table: Table, column: Column, cell: str) -> str:
    return f"{table.where(column.cells.index(cell))}, column '{column.label}': {cell[:60]!r}"
