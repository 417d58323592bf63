"""Joins the shards that `describe` stores."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from lexprobe.runtime.arrays import Float32s
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.files import read_meta
from lexprobe.runtime.progress import log

KIND = "shard of images"
FORMAT_VERSION = 1

_MOST_NAMED = 20


def join_shards(folders: Sequence[Path]) -> tuple[list[str], Float32s, dict[str, Any]]:
    """The words in order, their vectors, and a space's `meta`.

    In that, `seen` is each word's number of images, `collections` where they are from, and
    `unreadable` the problem of each file.
    """
    metas = [read_meta(folder, KIND, FORMAT_VERSION) for folder in folders]
    counts, collections, unreadable = (
        {key: value for meta in metas for key, value in meta[part].items()}
        for part in ("seen", "collections", "unreadable")
    )
    unreadable = dict(sorted(unreadable.items()))
    named = "".join(f"\n  {name}: {why}" for name, why in list(unreadable.items())[:_MOST_NAMED])
    if not counts:
        raise UserError(f"None of the {len(unreadable):,} images can be read:{named}")
    n_images = sum(counts.values())
    log.info("%d images of %d words: %s, ...", n_images, len(counts), ", ".join(sorted(counts)[:5]))
    if unreadable:
        log.warning(
            "%d of %d images cannot be read and are left out (all are in meta.json):%s",
            *(len(unreadable), n_images + len(unreadable), named),
        )
    blocks = [np.load(folder / "vectors.npy") for folder in folders]
    vectors = np.vstack([block for block in blocks if len(block)])
    words, rows = zip(*sorted((word, row) for row, word in enumerate(counts)), strict=True)
    meta = {
        "seen": {word: counts[word] for word in words},
        "collections": {word: collections[word] for word in words},
        "unreadable": unreadable,
    }
    return list(words), vectors[list(rows)], metas[0]["describer"] | meta
