"""Turn the images of one shard of words into visual vectors."""

from pathlib import Path

import numpy as np

from lexprobe.study.images import ImageSettings
from lexprobe.vision.describe import describe_shard
from lexprobe.workflow.script import run


def main(
    codebook: list[Path], settings: tuple[ImageSettings, int, int], out: Path, threads: int
) -> None:
    images, shard, n_shards = settings
    words = np.load(codebook[0]) if codebook else None
    describe_shard(images, words, out, shard=shard, n_shards=n_shards, threads=threads)


if __name__ == "__main__":
    run(main)
