"""Read a corpus to annotate into passages."""

from pathlib import Path

from lexprobe.corpus.parsing_plan import Extraction
from lexprobe.corpus.passages import extract_passages
from lexprobe.workflow.job import run


def main(settings: Extraction, out: Path) -> None:
    extract_passages(settings, out)


if __name__ == "__main__":
    run(main)
