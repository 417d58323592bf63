"""The tables of one comparison of two corpora."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from lexprobe.data.output import read_csv, write_csv

FALSE_DISCOVERY_RATE = 0.05
TABLES = ("moved", "breadth", "summary")
_TEXT = ("word", "neighbours_a", "neighbours_b", "unit")


@dataclass(frozen=True)
class ChangeTables:
    """`moved` and `breadth` have a row for each word, strongest first. `summary` has one row."""

    moved: pd.DataFrame
    breadth: pd.DataFrame
    summary: pd.DataFrame

    def save(self, folder: Path) -> None:
        for name in TABLES:
            write_csv(folder / f"{name}.csv", getattr(self, name), digits=6)

    @classmethod
    def load(cls, folder: Path) -> "ChangeTables":
        return cls(*(read_csv(folder / f"{name}.csv", _TEXT) for name in TABLES))


def discoveries(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["q"] <= FALSE_DISCOVERY_RATE]


def broader_and_narrower(breadth: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The discoveries of each kind, strongest first."""
    found = discoveries(breadth)
    narrower = found[found["broadening"] < 0].sort_values("high", kind="stable")
    return found[found["broadening"] > 0], narrower
