"""The finished tables on ratings, each read once and served per set of ratings."""

from pathlib import Path

import pandas as pd

from lexprobe.runtime.errors import UserError, suggest
from lexprobe.tasks.ratings.columns import TABLES


class Tables:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._read: dict[str, pd.DataFrame] = {}

    def whole(self, table: str) -> pd.DataFrame:
        if table not in self._read:
            self._read[table] = TABLES[table].read(self.folder)
        return self._read[table]

    def ratings_names(self) -> list[str]:
        return list(self.whole("scores")["ratings"].unique())

    def of(self, table: str, ratings: str) -> pd.DataFrame:
        """The rows of `table` for one set of ratings, without the column that names it."""
        if ratings not in (names := self.ratings_names()):
            scores = self.folder / "scores.csv"
            raise UserError(f"{scores} has no ratings '{ratings}'. {suggest(ratings, names)}")
        frame = self.whole(table)
        return frame[frame["ratings"] == ratings].drop(columns="ratings").reset_index(drop=True)


def best_first(scores: pd.DataFrame) -> pd.DataFrame:
    """By falling ρ. Ties keep the study's order, and undefined scores come last."""
    return scores.sort_values("rho", ascending=False, kind="stable")
