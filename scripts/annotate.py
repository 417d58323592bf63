"""Tag, lemmatise and parse one share of a corpus's passages."""

from pathlib import Path

from lexprobe.corpus.parsing.annotate import annotate_unless_kept
from lexprobe.corpus.parsing.plan import Parsing
from lexprobe.workflow.script import run
from lexprobe.workflow.ticket import CODE, Ticket


def main(passages: Path, parsing: Parsing, out: Path, ticket: Ticket, threads: int) -> None:
    annotate_unless_kept(passages, parsing, out, ticket.recipe[CODE], threads=threads)


if __name__ == "__main__":
    run(main)
