"""What can be checked of token stores and shards that were stored without checksums."""

from pathlib import Path
from typing import Any

import numpy as np

from lexprobe.corpus.storing.parts import Part
from lexprobe.runtime.unrecorded import AT_ONCE, checked_array, count_words, require


def check_store(folder: Path, meta: dict[str, Any]) -> None:
    """The ids are counted again."""
    counts = checked_array(file := folder / "counts.npy")
    require(counts.all(), file, "some of its counts are zero")
    n_words = count_words(folder / "words.txt", len(counts))
    n_types = n_words + count_words(folder / "rare.txt")
    ids = checked_array(file := folder / "ids.npy")
    require(ids.max() < n_types, folder / "rare.txt", "it lacks words that ids.npy refers to")
    found = np.zeros(n_types, np.int64)
    for first in range(0, len(ids), AT_ONCE):
        own = ids[first : first + AT_ONCE]
        found += np.bincount(own[own >= 0], minlength=n_types)
    require(np.array_equal(found[:n_words], counts), file, "it does not agree with counts.npy")
    if "relations" in meta:
        for name in ("tags", "heads", "relations") if meta["relations"] else ("tags",):
            checked_array(folder / f"{name}.npy", len(ids))


def check_shard(folder: Path, meta: dict[str, Any]) -> None:
    for part in (Part(folder, **described) for described in meta["parts"]):
        n_types = count_words(part.types_path)
        counts = np.fromfile(part.counts_path, np.int64)
        require(len(counts) <= n_types, part.types_path, "it lacks some words")
        require(len(counts) == n_types and counts.all(), part.counts_path, "it lacks some counts")
        n_tokens = 0
        for ids in part.read_ids():
            require(ids.max() < n_types, part.ids_path, "it refers to words that are not there")
            n_tokens += int(np.count_nonzero(ids >= 0))
        require(n_tokens == part.n_tokens, part.ids_path, "part of it has turned into zeros")
