"""Benchmarks of single words."""

from lexprobe.data.dataset import Dataset

DATASETS: dict[str, Dataset] = {}
