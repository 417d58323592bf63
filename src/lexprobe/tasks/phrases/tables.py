"""The table of what each fitted model of composition learnt from, and which were skipped."""

import json
from pathlib import Path

from lexprobe.tasks.phrases.columns import TABLES


def write_fits(folder: Path, fits: list[Path], skipped: list[dict[str, str]]) -> None:
    records = [record for file in fits for record in json.loads(file.read_bytes())]
    TABLES["composition"].write(folder, [*records, *skipped])
