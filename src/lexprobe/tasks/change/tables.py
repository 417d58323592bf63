"""The tables of one comparison of two corpora."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from lexprobe.stats.significance import FALSE_DISCOVERY_RATE
from lexprobe.study.change import ENOUGH_TEXTS
from lexprobe.tasks.change.columns import TABLES


@dataclass(frozen=True)
class ChangeTables:
    """`moved` and `breadth` have a row for each word, strongest first. `summary` has one row."""

    moved: pd.DataFrame
    breadth: pd.DataFrame
    summary: pd.DataFrame

    @property
    def tested(self) -> bool:
        return bool(self.summary["tested"].iloc[0])

    def leading(self) -> pd.DataFrame:
        """The words that moved or, if none was tested, all words with the furthest first."""
        return discoveries(self.moved) if self.tested else self.moved

    def why_untested(self) -> str:
        a, b = self.summary[["n_units_a", "n_units_b"]].iloc[0]
        return (
            f"No word was tested, because a test needs {ENOUGH_TEXTS} texts of comparable length "
            f"in each corpus, and these have {a:,} and {b:,} files or records. Keep each text in "
            "one of its own or, if each paragraph or line is a whole text, set `unit` to that."
        )

    def save(self, folder: Path) -> None:
        for name, table in TABLES.items():
            table.write(folder, getattr(self, name))

    @classmethod
    def load(cls, folder: Path) -> ChangeTables:
        return cls(*(table.read(folder) for table in TABLES.values()))


def discoveries(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["q"] <= FALSE_DISCOVERY_RATE]


def broader_and_narrower(breadth: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The discoveries of each kind, strongest first."""
    found = discoveries(breadth)
    narrower = found[found["broadening"] < 0].sort_values("high", kind="stable")
    return found[found["broadening"] > 0], narrower
