"""Views of benchmarks.csv that its figures and its chapter share."""

from pathlib import Path

import pandas as pd

from lexprobe.tasks.benchmarks.columns import TABLES


def read_tables(results: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The scores, and the paired differences."""
    scores, differences = (table.read(results / "tables") for table in TABLES.values())
    return scores, differences


def by_main_method(scores: pd.DataFrame) -> pd.DataFrame:
    """Each benchmark's rows for its first metric and method, with a short name for each `space`."""
    keys = ["benchmark", "metric", "method"]
    rows = scores.merge(scores.drop_duplicates("benchmark")[keys], on=keys)
    one_corpus = scores["corpus"].nunique() == 1
    return rows.assign(
        space=rows["model"] if one_corpus else rows["corpus"] + " / " + rows["model"]
    )


def mean_ranks(overall: pd.DataFrame) -> pd.Series[float]:
    """Each space's mean rank, best first. Where it was not compared, it comes after the others."""
    usable = overall.assign(score=overall["score"].where(overall["compared"]))
    wide = usable.pivot(index="space", columns="benchmark", values="score")
    return wide.rank(ascending=False, na_option="bottom").mean(axis=1).sort_values(kind="stable")


def ranked_spaces(rows: pd.DataFrame) -> pd.DataFrame:
    """The compared spaces that have a score, best first."""
    scored = rows[rows["compared"] & rows["score"].notna()]
    return scored.sort_values("score", ascending=False, kind="stable")
