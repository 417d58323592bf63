"""Read one shard of a corpus into token ids."""

from pathlib import Path

from lexprobe.corpus.files.pieces import Shard
from lexprobe.corpus.storing.shards import encode_shard
from lexprobe.workflow.script import run


def main(shard: Shard, out: Path, threads: int) -> None:
    encode_shard(shard, out, threads=threads)


if __name__ == "__main__":
    run(main)
