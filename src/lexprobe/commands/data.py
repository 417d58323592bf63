"""`lexprobe data list` and `lexprobe data fetch`."""

import os
from collections.abc import Sequence

from lexprobe.data import catalogue
from lexprobe.data.dataset import BenchmarkSet


def list_datasets() -> None:
    for name, dataset in catalogue.CATALOGUE.items():
        paths = catalogue.find(name)
        tasks = f": {', '.join(dataset.tasks)}" if isinstance(dataset, BenchmarkSet) else ""
        print(f"{name} ({dataset.kind}{tasks}): {dataset.description}")
        print(f"  terms: {dataset.terms}")
        if paths:
            print(f"  present: {os.path.commonpath([path.parent for path in paths])}")
        else:
            print(f"  absent: {catalogue.how_to_get(name)}")


def fetch_datasets(names: Sequence[str], timeout: float) -> None:
    from lexprobe.data.fetch import fetch

    names = catalogue.spelt_out(names)
    for name in names:
        catalogue.entry(name)  # a misspelt name stops it before the first download
    for name in names:
        print(*fetch(name, timeout), sep="\n")
