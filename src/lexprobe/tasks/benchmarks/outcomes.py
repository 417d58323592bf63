"""What a space did on each item of a benchmark, and the files that hold it."""

import json
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lexprobe.runtime.arrays import Bools, Floats
from lexprobe.runtime.files import staged


@dataclass(frozen=True, eq=False)
class Outcomes:
    """`values` has a number or a row for each item. Those not `covered` lack a word's vector."""

    values: Floats
    covered: Bools

    @classmethod
    def of(cls, values: Floats) -> Outcomes:
        """An item with any NaN is not covered."""
        values = np.asarray(values, np.float64)
        return cls(values, ~np.asarray(np.isnan(values).any(axis=tuple(range(1, values.ndim)))))


ByMethod = dict[str, Outcomes]
"""The main method comes first. A kind with only one calls it ""."""


def save_outcomes(path: Path, space: str, outcomes: Mapping[str, ByMethod]) -> None:
    """One space's outcomes by benchmark, as an .npz file. `space` is `<corpus>/<model>`."""
    keys = [(benchmark, method) for benchmark, own in outcomes.items() for method in own]
    # np.savez would stamp each member with the time.
    with staged(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        archive.writestr(zipfile.ZipInfo("index.json"), json.dumps({"space": space, "keys": keys}))
        for number, (benchmark, method) in enumerate(keys):
            for name, array in vars(outcomes[benchmark][method]).items():
                with archive.open(zipfile.ZipInfo(f"{name}{number}.npy"), "w") as member:
                    np.save(member, array)


def load_outcomes(path: Path, benchmark: str) -> tuple[str, ByMethod]:
    """The space's name, and what the file holds on that benchmark, which may be nothing."""
    with np.load(path) as stored:
        index = json.loads(stored["index.json"])
        return index["space"], {
            method: Outcomes(stored[f"values{number}"], stored[f"covered{number}"])
            for number, (name, method) in enumerate(index["keys"])
            if name == benchmark
        }
