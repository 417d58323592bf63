"""Benchmarks of sentences."""

from lexprobe.data.dataset import Dataset

DATASETS: dict[str, Dataset] = {}
