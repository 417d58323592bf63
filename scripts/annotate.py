"""Tag, lemmatise and parse one share of a corpus's passages."""

from pathlib import Path

from lexprobe.corpus.annotate import annotate_unless_kept
from lexprobe.corpus.parsing_plan import Parsing
from lexprobe.workflow.job import run


def main(passages: Path, settings: Parsing, out: Path, code: str, threads: int) -> None:
    annotate_unless_kept(passages, settings, out, code, threads=threads)


if __name__ == "__main__":
    run(main)
