"""Turn the images of one shard of words into visual vectors."""

from pathlib import Path

import numpy as np

from lexprobe.study.images import ImageSettings
from lexprobe.vision.describe import describe_shard
from lexprobe.workflow.script import run


def main(
    codebook: Path | None,
    settings: ImageSettings,
    shard: int,
    n_shards: int,
    out: Path,
    threads: int,
) -> None:
    words = np.load(codebook) if codebook else None
    describe_shard(settings, words, out, shard=shard, n_shards=n_shards, threads=threads)


if __name__ == "__main__":
    run(main)
