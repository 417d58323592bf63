"""A benchmark in the catalogue."""

from dataclasses import dataclass

from lexprobe.data.dataset import Dataset


@dataclass(frozen=True, kw_only=True)
class BenchmarkSet(Dataset):
    """`tasks` are the kinds of benchmark that it serves. A study takes the first by default."""

    tasks: tuple[str, ...]
