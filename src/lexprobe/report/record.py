"""What a finished study was asked to do, what it ran on, and which words it used."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from lexprobe.study.study import Study
from lexprobe.tasks.ratings.align import Alignment


@dataclass(frozen=True)
class Record:
    config: dict[str, Any]
    study: Study
    run: dict[str, Any]
    missing: dict[str, str]
    """How to get each optional set of ratings that the study ran without."""
    alignments: dict[str, Alignment]
    """Of the other sets."""

    @classmethod
    def load(cls, results_dir: Path) -> Self:
        config = json.loads((results_dir / "provenance" / "study.json").read_bytes())
        run = json.loads((results_dir / "provenance" / "run.json").read_bytes())
        study, missing = Study.model_validate(config), run.pop("missing")
        alignments = {
            name: Alignment.load(results_dir / "aligned" / f"{name}.json")
            for name in study.ratings
            if name not in missing
        }
        return cls(config, study, run, missing, alignments)
