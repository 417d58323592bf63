"""The files of each kind of stored folder, for a `meta.json` that does not list them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any


def unlisted_names(folder: Path, meta: Mapping[str, Any]) -> list[str]:
    match meta.get("format"):
        case "space":
            sparse = ["starts.npy", "columns.npy", "values.npy", "contexts.txt"]
            counts = ["counts.npy"] if meta.get("has_counts") else []
            return ["words.txt", *counts, *(sparse if meta.get("sparse") else ["vectors.npy"])]
        case "token store":
            tags = ["tags.npy"] if "relations" in meta else []
            parses = ["heads.npy", "relations.npy"] if meta.get("relations") else []
            return ["ids.npy", "words.txt", "rare.txt", "counts.npy", *tags, *parses]
        case "sparse matrix":
            return ["starts.npy", "columns.int32", "values.float32"]
        case "encoded shard":
            ends = ["ids", "types", "counts", "labels"]
            return [f"{part['index']:03}.{end}" for part in meta["parts"] for end in ends]
        case "set of phrase vectors":
            ends = ["words", "counts", "vectors"]
            return [path.name for end in ends for path in folder.glob(f"*.{end}.npy")]
        case "shard of images":
            return ["vectors.npy"]
    return []
