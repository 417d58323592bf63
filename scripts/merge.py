"""Choose a corpus's vocabulary, and join its shards into a token store."""

from pathlib import Path

from lexprobe.corpus.storing.merge import merge_shards
from lexprobe.study.corpora import VocabularySettings
from lexprobe.workflow.script import run


def main(shards: list[Path], settings: VocabularySettings, out: Path, threads: int) -> None:
    merge_shards(shards, settings, out, threads=threads)


if __name__ == "__main__":
    run(main)
