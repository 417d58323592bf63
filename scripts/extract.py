"""Read a corpus to annotate into passages."""

from pathlib import Path

from lexprobe.corpus.files.pieces import Extraction
from lexprobe.corpus.parsing.passages import extract_passages
from lexprobe.workflow.script import run


def main(extraction: Extraction, out: Path) -> None:
    extract_passages(extraction, out)


if __name__ == "__main__":
    run(main)
