"""The ratings in a table's columns, as a matrix."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lexprobe.data.cells import MAX_CELLS, UNCALCULATED, hint
from lexprobe.data.numbers import could_be_thousands, is_number, to_float
from lexprobe.data.ratings import Ratings
from lexprobe.data.table import Column, Table
from lexprobe.runtime.arrays import Floats
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.progress import log

MAX_WORD_LENGTH = 1000

_IGNORE = hint("ignore", "[NAME]")
_UNCALCULATED = (
    "is a formula without a stored value. Open the workbook in a spreadsheet program and save it"
)
SUMMARIES = {"total", "totals", "sum", "mean", "average"}
_USUAL_CODES = (-9999, -999, -99, 99, 999, 9999)


def read_values(
    table: Table, columns: Sequence[Column], mark_name: str | None, other_column: str = _IGNORE
) -> Floats:
    """(rows, columns), NaN where a rating is missing. Any other text is an error.

    `other_column` names the setting to give if a wrong column was taken.
    """
    decimal = (
        {"point": ".", "comma": ","}[mark_name] if mark_name else _decimal_mark(table, columns)
    )
    values = np.empty((len(table.lines), len(columns)))
    for position, column in enumerate(columns):
        parsed = {cell: to_float(cell, decimal) for cell in dict.fromkeys(column.filled)}
        if UNCALCULATED in parsed:
            row = column.cells.index(UNCALCULATED)
            if row < len(table.lines) - 1 or not _is_labelled_summary(table, row):
                raise UserError(
                    f"{table.where(row)}, column '{column.label}' {_UNCALCULATED}. If the column "
                    f"holds no ratings, set {other_column}."
                )
            parsed[UNCALCULATED] = np.nan
        for cell in (cell for cell, value in parsed.items() if value is None):
            raise UserError(
                f"{_place(table, column, cell)} is not a number"
                f"{f' with the decimal mark {decimal!r}' if is_number(cell) else ''}. Correct it "
                f"or leave it blank. If it means 'not rated', set {hint('missing', '[TEXT]')}; "
                f"if the column holds no ratings, set {other_column}."
            )
        values[:, position] = [parsed.get(cell, np.nan) for cell in column.cells]
    return values


def refuse_missing_codes(table: Table, columns: Sequence[Column], values: Floats) -> None:
    """Stop at a number that usually means "not rated", if it is far off its column's scale."""
    is_code = np.isin(values, _USUAL_CODES)
    for position in np.flatnonzero(is_code.any(axis=0)).tolist():
        ratings = values[~is_code[:, position], position]
        ratings = ratings[~np.isnan(ratings)]
        for row in np.flatnonzero(is_code[:, position]) if len(ratings) > 2 else []:
            code, column = values[row, position], columns[position]
            if abs(code) > 9 * np.abs(ratings).max() or code < 0 <= ratings.min():
                raise UserError(
                    f"{_place(table, column, column.cells[row])} is far from the other ratings, "
                    f"{ratings.min():g} to {ratings.max():g}. If it means 'not rated', set "
                    f"{hint('missing', f'[{code:g}]')}; if it is a rating, set `missing: [na]`."
                )


def _decimal_mark(table: Table, columns: Sequence[Column]) -> str:
    def first_with(mark: str) -> str | None:
        places = (_place(table, c, cell) for c in columns for cell in c.numbers if mark in cell)
        return next(places, None)

    if (comma := first_with(",")) is None:
        return "."
    fix = f"Set the decimal mark, {hint('decimal', 'point')} or `decimal: comma`"
    if point := first_with("."):
        raise UserError(
            f"{comma} has a comma, and {point} has a point. {fix}, or correct the cell."
        )
    # Programs separate cells by semicolons where the comma is the decimal mark.
    commas = (cell for column in table.columns for cell in column.numbers if "," in cell)
    if table.sheet.delimiter != ";" and all(could_be_thousands(cell, ",") for cell in commas):
        raise UserError(f"{comma} may have a decimal comma or a thousands separator. {fix}.")
    return ","


def _place(table: Table, column: Column, cell: str) -> str:
    return f"{table.where(column.cells.index(cell))}, column '{column.label}': {cell[:60]!r}"


def worded_rows(table: Table, words: Column, values: Floats) -> list[int]:
    """The rows that rate a word. Notes, unrated words and a last row of totals are left out."""
    rows: list[int] = np.flatnonzero(~np.isnan(values).all(axis=1)).tolist()
    if len(rows) > 3 and _sums_up(table, values, rows):
        log.info("%s sums up the rows above it, and is left out.", table.where(rows.pop()))
    for row in rows:
        word = words.cells[row]
        if not word:
            raise UserError(
                f"{table.where(row)} has ratings but no word in the column '{words.label}'. "
                "Add the word, or delete the row."
            )
        check_word(table, row, word)
    if not rows:
        raise UserError(f"{table.path} has a header but no ratings. Add a row for each word.")
    rated = set(rows)
    if unrated := [word for row, word in enumerate(words.cells) if word and row not in rated]:
        log.info("%s: %d rows left out, such as %r.", table.path, len(unrated), unrated[0][:60])
    return rows


def check_word(table: Table, row: int, word: str) -> None:
    if word == UNCALCULATED:
        raise UserError(f"{table.where(row)}: the word {_UNCALCULATED}.")
    if "\n" in word or len(word) > MAX_WORD_LENGTH:
        raise UserError(
            f"{table.where(row)}: the word {word[:40]!r} runs over several lines or over "
            f"{MAX_WORD_LENGTH} characters. Look for a stray quotation mark."
        )


def _is_labelled_summary(table: Table, row: int) -> bool:
    return any(column.cells[row].casefold() in SUMMARIES for column in table.columns)


def _sums_up(table: Table, values: Floats, rows: list[int]) -> bool:
    # "Total" and "mean" are words too, so the numbers must agree with the label.
    if not _is_labelled_summary(table, rows[-1]):
        return False
    above, last = np.ma.masked_invalid(values[rows[:-1]]), values[rows[-1]]
    return any(
        (np.isclose(summary.filled(np.nan), last, rtol=0, atol=0.006) | np.isnan(last)).all()
        for summary in (above.sum(axis=0), above.mean(axis=0))
    )


def spread(
    long: Ratings, table: Table, rows: list[int], names: list[str], absent: float
) -> Ratings:
    """From a row per rating to a row per word. Repeated ratings are averaged.

    Row i of `long` is row `rows[i]` of the table, and rates the attribute `names[rows[i]]`.
    """
    if len(long.attributes) > 1:
        raise UserError(
            f"With `names_from`, one column of {table.path} must hold the ratings, not "
            f"{', '.join(long.attributes)}. Set {hint('attributes', '[NAME]')}."
        )
    for row in (row for row in rows if not names[row]):
        raise UserError(f"{table.where(row)} names no attribute. Add one, or delete the row.")
    words: dict[str, int] = {}
    attributes: dict[str, int] = {}
    at_word = [words.setdefault(word, len(words)) for word in long.words]
    at_attribute = [attributes.setdefault(names[row], len(attributes)) for row in rows]
    if len(words) * len(attributes) > MAX_CELLS:
        raise UserError(
            f"{table.path} has {len(words):,} words by {len(attributes):,} attributes, over the "
            f"limit of {MAX_CELLS:,} cells. Check `names_from`, or save fewer rows."
        )
    sums, counts = np.zeros((2, len(words), len(attributes)))
    np.add.at(sums, (at_word, at_attribute), long.values[:, 0])
    np.add.at(counts, (at_word, at_attribute), 1)
    means = np.divide(sums, counts, out=np.full_like(sums, absent), where=counts > 0)
    first_rows = np.unique(at_word, return_index=True)[1].tolist()
    return replace(long.take(first_rows), attributes=list(attributes), values=means)
