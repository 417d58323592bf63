"""tables/composition.csv: what each fitted model learnt from, and which were skipped."""

import json
from pathlib import Path

import pandas as pd

from lexprobe.data.output import read_csv, write_csv

NAMES = ["corpus", "model", "benchmark", "method", "type"]
COUNTS = ["n_examples", "n_functions", "n_tested", "n_with_function"]
COLUMNS = [*NAMES, *COUNTS, "weight_1", "weight_2", "weight_3", "penalty", "note"]


def write_fits(out: Path, fits: list[Path], skipped: list[dict[str, str]]) -> None:
    records = [record for file in fits for record in json.loads(file.read_bytes())]
    write_csv(out, pd.DataFrame([*records, *skipped], columns=COLUMNS))


def read_fits(path: Path) -> pd.DataFrame:
    return read_csv(path, [*NAMES, "note"])
