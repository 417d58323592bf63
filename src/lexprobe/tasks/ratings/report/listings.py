"""The report's sortable tables."""

from typing import Any

import pandas as pd

from lexprobe.report.results import Tables, best_first
from lexprobe.report.wording import CONDITION, SPACE
from lexprobe.tasks.ratings.columns import CONTROLS

MAX_ROWS = 5000
BESIDE = "scores_and_controls"
BESIDE_SOURCES = ["scores", "controls", "similarity"]
TITLES = {
    "scores": "Scores",
    BESIDE: "Each score beside its space’s controls",
    "differences": "Paired differences between conditions",
    "seeds": "Spread over seeds",
    "attributes": "Attributes",
    "domains": "Domains",
    "categories": "Categories",
    "entropy": "Cluster entropy",
    "controls": "Controls",
    "control_domains": "Controls by domain",
    "similarity": "Representational similarity",
    "claims": "Claims",
}


def listings(tables: Tables, ratings: str) -> list[dict[str, Any]]:
    """Each table that has rows, without its empty columns. Long ones keep the best conditions."""
    ranked = best_first(tables.of("scores", ratings))
    found = []
    for name, title in TITLES.items():
        table = _beside_controls(tables, ratings) if name == BESIDE else tables.of(name, ratings)
        if table.empty or (name == "seeds" and table["n_seeds"].max() == 1):
            continue
        if keys := [column for column in CONDITION if column in table]:
            order = ranked[keys].drop_duplicates().assign(rank=lambda frame: range(len(frame)))
            ranks = table[keys].merge(order, how="left")["rank"]
            table = table.loc[ranks.sort_values(kind="stable").index]
        found.append(listing(name, title, table, BESIDE_SOURCES if name == BESIDE else [name]))
    return found


def listing(name: str, title: str, table: pd.DataFrame, sources: list[str]) -> dict[str, Any]:
    """A table for the page, without its empty columns. `sources` name files in tables/."""
    shown = table.head(MAX_ROWS)
    filled = (shown.notna() & (shown != "")).any()
    shown = shown.loc[:, filled | shown.columns.isin(["rho", "score"])]
    return {
        "name": name,
        "title": title,
        "sources": sources,
        "n_rows": len(table),
        "columns": [{"name": key, "kind": _kind(str(key), cells)} for key, cells in shown.items()],
        "rows": _rows(shown),
    }


def _beside_controls(tables: Tables, ratings: str) -> pd.DataFrame:
    """Each condition's mean ρ over attributes, with a column for each control of its space."""
    scores, controls, similarity = (tables.of(name, ratings) for name in BESIDE_SOURCES)
    if controls.empty:
        return controls
    controls = controls[controls["measure"] == "attribute"]
    wide = controls.pivot(index=SPACE, columns="control", values="rho")
    wide = wide.reindex(columns=list(CONTROLS)).assign(
        similarity=similarity.set_index(SPACE)["rho"]
    )
    return scores[[*CONDITION, "rho"]].join(wide, on=SPACE)


def _kind(column: str, cells: pd.Series[Any]) -> str:
    if not pd.api.types.is_numeric_dtype(cells):
        return "text"
    if column.startswith("n_") or pd.api.types.is_integer_dtype(cells):
        return "count"
    return "chance" if column in ("p", "q") else "score"


def _rows(table: pd.DataFrame) -> list[list[Any]]:
    rounded = table.round(6).astype(object)
    rows: list[list[Any]] = rounded.where(table.notna(), None).to_numpy().tolist()
    return rows
