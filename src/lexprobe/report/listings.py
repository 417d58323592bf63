"""Result tables as a chapter shows them: sortable listings, and the rows that it speaks of."""

from typing import Any

import pandas as pd

MAX_ROWS = 5000

type Row = pd.Series[Any]
type Listing = dict[str, Any]


def matching(table: pd.DataFrame, row: Row, columns: list[str]) -> pd.DataFrame:
    """The rows of `table` that agree with `row` in `columns`."""
    return table[(table[columns] == row[columns]).all(axis="columns")]


def listing(name: str, title: str, table: pd.DataFrame, *stems: str) -> Listing:
    """A table for the page, without its empty columns.

    `stems` name the files in tables/ that it comes from, unless that is the file of its own `name`.
    """
    shown = table.head(MAX_ROWS)
    filled = (shown.notna() & (shown != "")).any()
    shown = shown.loc[:, filled | shown.columns.isin(["rho", "score"])]
    rounded = shown.round(6).astype(object).where(shown.notna(), None)
    return {
        "name": name,
        "title": title,
        "stems": stems or [name],
        "n_rows": len(table),
        "columns": [{"name": key, "kind": _kind(str(key), cells)} for key, cells in shown.items()],
        "rows": rounded.to_numpy().tolist(),
    }


def _kind(column: str, cells: pd.Series[Any]) -> str:
    if not pd.api.types.is_numeric_dtype(cells):
        return "text"
    if column.startswith("n_") or pd.api.types.is_integer_dtype(cells):
        return "count"
    return "chance" if column in ("p", "q") else "score"
