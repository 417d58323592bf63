"""`init`, `run`, `data list` and `data fetch`."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def init(folder: Annotated[Path, Argument(metavar="DIR", help="The study's folder.")]) -> None:
    """Start a study: write config.yaml, configs/ and profiles/."""
    from lexprobe.api.study import init

    init(folder)
    print(f"Wrote a study to {folder}. Edit config.yaml there, then start it with `lexprobe run`.")


def run(
    args: Annotated[
        list[str] | None,
        Argument(metavar="SNAKEMAKE_ARGS", help="Such as --cores 2, --configfile FILE or -n."),
    ] = None,
) -> None:
    """Run the study in this folder."""
    from lexprobe.workflow.install import workflow_command

    command = workflow_command(args or [])
    os.execv(command[0], command)  # so that Snakemake gets the signals and gives the exit status


def list_data() -> None:
    """Show each data set, its terms, and whether this machine has it."""
    from lexprobe.api.data import dataset_rows

    for row in dataset_rows():
        kind = ": ".join(filter(None, [row["kind"], row["tasks"]]))
        print(f"{row['name']} ({kind}): {row['description']}\n  terms: {row['terms']}")
        print(f"  present: {row['folder']}" if row["folder"] else f"  absent: {row['how_to_get']}")


def fetch(
    names: Annotated[list[str], Argument(metavar="NAME", help="From `lexprobe data list`.")],
    timeout: Annotated[
        float, Option(min=0.01, max=3600, metavar="SECONDS", help="Give up a silent source.")
    ] = 30,
) -> None:
    """Download data sets, check them, and print their paths."""
    from lexprobe.api.data import fetched

    for file in fetched(names, timeout):
        print(file)
