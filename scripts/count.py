"""Count co-occurrences for one range of words."""

from pathlib import Path

from lexprobe.corpus.store import TokenStore
from lexprobe.spaces.counts.counting import count_part
from lexprobe.study.contexts import Contexts
from lexprobe.workflow.script import run


def main(store: Path, contexts: Contexts, part: int, n_parts: int, out: Path, threads: int) -> None:
    count_part(TokenStore.open(store), contexts, out, part=part, n_parts=n_parts, threads=threads)


if __name__ == "__main__":
    run(main)
