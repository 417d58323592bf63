"""The finished tables, as far as they concern one set of ratings."""

from pathlib import Path

import pandas as pd

from lexprobe.runtime.errors import UserError, suggest
from lexprobe.tasks.ratings.columns import TABLES


class Tables(dict[str, pd.DataFrame]):
    """Each table's rows for `ratings`, without the column that names them, read on first use."""

    def __init__(self, folder: Path, ratings: str) -> None:
        self.folder, self.ratings = folder, ratings
        if ratings not in (names := list(TABLES["scores"].read(folder)["ratings"].unique())):
            scores = TABLES["scores"].path(folder)
            raise UserError(f"{scores} has no ratings '{ratings}'. {suggest(ratings, names)}")

    def __missing__(self, name: str) -> pd.DataFrame:
        table = TABLES[name].read(self.folder)
        own = table[table["ratings"] == self.ratings]
        self[name] = own.drop(columns="ratings").reset_index(drop=True)
        return self[name]


def best_first(scores: pd.DataFrame) -> pd.DataFrame:
    """By falling ρ. Ties keep the study's order, and undefined scores come last."""
    return scores.sort_values("rho", ascending=False, kind="stable")
