"""Benchmarks of phrases."""

from lexprobe.data.dataset import Dataset

DATASETS: dict[str, Dataset] = {}
