"""The items of a benchmark of any kind, as read once and stored for all spaces."""

import json
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from lexprobe.runtime.arrays import Ints
from lexprobe.runtime.files import write_text


@dataclass(frozen=True, eq=False)
class Items:
    """Everything in it is plain JSON. Entry i of each of `columns` belongs to scored item i."""

    columns: dict[str, list[Any]]
    words: list[str]
    """Every word that scoring may look up, those of the training items too."""
    units: list[int] | None = None
    """Items with one number are not independent, and are resampled and split together."""
    subsets: list[str] | None = None
    """Each item's section or relation, which is also scored by itself. Empty for none."""
    training: dict[str, list[Any]] = field(default_factory=dict)
    """Columns of the items that are fitted to and never scored."""
    extra: dict[str, Any] = field(default_factory=dict)
    kind: str = ""
    dataset: str | None = None
    """`kind` and the catalogue's name are filled in by `read_items`."""

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    @cached_property
    def unit_numbers(self) -> Ints:
        return np.arange(len(self)) if self.units is None else np.array(self.units, np.int64)

    @cached_property
    def subset_rows(self) -> dict[str, Ints]:
        rows: dict[str, list[int]] = {}
        for row, subset in enumerate(self.subsets or []):
            rows.setdefault(subset, []).append(row)
        return {subset: np.array(own) for subset, own in rows.items() if subset}

    def take(self, rows: Ints) -> "Items":
        def taken(column: list[Any]) -> list[Any]:
            return [column[row] for row in rows.tolist()]

        return replace(
            self,
            columns={name: taken(column) for name, column in self.columns.items()},
            units=self.units and taken(self.units),
            subsets=self.subsets and taken(self.subsets),
        )

    def save(self, path: Path) -> None:
        content = {name: getattr(self, name) for name in self.__dataclass_fields__}
        write_text(path, json.dumps(content, ensure_ascii=False) + "\n")

    @classmethod
    def load(cls, path: Path) -> "Items":
        return cls(**json.loads(path.read_bytes()))


def numbered(keys: Iterable[Hashable]) -> list[int]:
    """A number for each key, from 0 in order of appearance. Equal keys get the same."""
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(key, len(numbers)) for key in keys]


def distinct(*columns: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(word for column in columns for word in column))
