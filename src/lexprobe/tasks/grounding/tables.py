"""The tables on grounding: their columns, and which words each space has seen."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from lexprobe.data.output import read_csv, write_csv
from lexprobe.spaces.space import Space
from lexprobe.study.grounding import TABLES

_TEXT = "grounding ratings level name domain verdict benchmark space metric word file problem"


def write_table(path: Path, table: str, rows: Sequence[Mapping[Any, Any]]) -> None:
    write_csv(path, pd.DataFrame(list(rows), columns=TABLES[table].split()))


def read_table(path: Path) -> pd.DataFrame:
    return read_csv(path, _TEXT.split())


def write_tables(
    folder: Path, comparisons: Sequence[Path], spaces: Mapping[str, Space], apart: Sequence[str]
) -> None:
    """`comparisons` are the folders of the entries of `grounding`; `apart` are outside the grid."""
    for table in ("grounding", "grounding_benchmarks"):
        parts = [read_table(one / f"{table}.csv").to_dict("records") for one in comparisons]
        write_table(folder / f"{table}.csv", table, [row for part in parts for row in part])
    coverage = [_coverage(name, space, name not in apart) for name, space in spaces.items()]
    words = [
        {"space": name, "word": word, "seen": word in seen, "n_images": seen.get(word, 0)}
        for name, space in spaces.items()
        for seen in [space.meta["seen"]]
        for word in space.words
    ]
    unreadable = [
        {"space": name, "file": file, "problem": problem}
        for name, space in spaces.items()
        for file, problem in space.meta.get("unreadable", {}).items()
    ]
    for table, rows in [
        ("grounded_spaces", coverage),
        ("grounded_words", words),
        ("unreadable_images", unreadable),
    ]:
        write_table(folder / f"{table}.csv", table, rows)


def _coverage(name: str, space: Space, in_grid: bool) -> dict[str, Any]:
    return {
        "space": name,
        "n_words": len(space.words),
        "n_seen": len(space.meta["seen"]),
        "n_images": sum(space.meta["seen"].values()),
        "n_unreadable": len(space.meta.get("unreadable", {})),
        "spread_r2": space.meta.get("spread_r2"),
        "in_grid": in_grid,
    }
