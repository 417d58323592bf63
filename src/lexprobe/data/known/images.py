"""Images labelled by word."""

from lexprobe.data.dataset import Dataset

DATASETS: dict[str, Dataset] = {}
