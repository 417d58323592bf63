"""What an encoded shard holds: parts, each with ids that point into its own list of types."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np

from lexprobe.runtime.arrays import Int32s
from lexprobe.runtime.errors import UserError

SHARD_KIND = "encoded shard"
SHARD_VERSION = 1

ENTRIES_AT_ONCE = 1 << 16


@dataclass
class Part:
    """Its ids start and end with a token: the breaks around it are shared with its neighbours."""

    folder: Path
    index: int
    n_entries: int = 0
    n_tokens: int = 0
    break_before: int = 0
    break_after: int = 0
    notes: dict[str, str] = field(default_factory=dict)
    relations: list[str] = field(default_factory=list)
    """The names that its labels point into. Empty if it has no file of labels."""

    def file(self, content: Literal["ids", "types", "counts", "labels"]) -> Path:
        return self.folder / f"{self.index:03}.{content}"

    def describe(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if key != "folder"}

    def read_ids(self) -> Iterator[Int32s]:
        with self.file("ids").open("rb") as file:
            for first in range(0, self.n_entries, ENTRIES_AT_ONCE):
                ids = np.empty(min(ENTRIES_AT_ONCE, self.n_entries - first), np.int32)
                if file.readinto(ids.data) != ids.nbytes:
                    raise UserError(f"{file.name} is cut short. Delete its folder and rerun.")
                yield ids
