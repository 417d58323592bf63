"""Record a study's settings, its inputs' checksums, and what its jobs ran on."""

from pathlib import Path

from lexprobe.runtime.files import write_json
from lexprobe.workflow.provenance import Facts, describe_run
from lexprobe.workflow.receipts import platforms
from lexprobe.workflow.script import run
from lexprobe.workflow.ticket import Ticket


def main(settings: Facts, ticket: Ticket, study_out: Path, run_out: Path) -> None:
    write_json(study_out, settings.study.model_dump(mode="json"))
    write_json(run_out, describe_run(settings, platforms(ticket.input_receipts())))


if __name__ == "__main__":
    run(main)
