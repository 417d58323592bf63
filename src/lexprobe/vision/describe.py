"""From each word's images to its vector, in shards that hold whole words."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from lexprobe.runtime.arrays import Float32s, Floats, save_array
from lexprobe.runtime.files import stored_folder
from lexprobe.runtime.progress import Progress
from lexprobe.runtime.threads import serial_libraries
from lexprobe.study.images import ImageSettings
from lexprobe.vision.labels import choose_pictures
from lexprobe.vision.pixels import Unreadable, map_pictures
from lexprobe.vision.shards import FORMAT_VERSION, KIND


class Describer(NamedTuple):
    side: int
    """Pixels along the longer side of the RGBA images that `describe` is given."""
    describe: Callable[[Image.Image], Floats]
    finish: Callable[[Floats], Floats]
    """From the sum over a word's images to its vector."""
    meta: dict[str, Any]


def describe_shard(
    settings: ImageSettings,
    codebook: Float32s | None,
    out: Path,
    *,
    shard: int = 0,
    n_shards: int = 1,
    threads: int,
) -> None:
    """Store the vectors of every `n_shards`th word, for `shards.join_shards`."""
    describer: Describer = settings.function()(settings, codebook)
    own = list(choose_pictures(settings).values())[shard::n_shards]
    pictures = [picture for of_one_word in own for picture in of_one_word]
    progress = Progress("Describing images", len(pictures))
    totals: dict[str, Floats] = {}
    counts: Counter[str] = Counter()
    collections: dict[str, set[str]] = {}
    unreadable = {}
    with serial_libraries():
        for picture, result in map_pictures(
            lambda _, image: describer.describe(image), pictures, describer.side, threads
        ):
            progress.advance()
            if isinstance(result, Unreadable):
                unreadable[picture.name] = str(result)
            else:
                totals[picture.word] = totals.get(picture.word, 0) + result
                counts[picture.word] += 1
                collections.setdefault(picture.word, set()).add(picture.collection)
        vectors = np.array([describer.finish(totals[word]) for word in counts], np.float32)
    meta = {
        "seen": counts,
        "collections": {word: "+".join(sorted(own)) for word, own in collections.items()},
        "unreadable": unreadable,
        "describer": describer.meta,
    }
    with stored_folder(out, KIND, FORMAT_VERSION, meta) as draft:
        save_array(draft / "vectors.npy", vectors)
