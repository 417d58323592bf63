"""`init` and `run`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Typer

app = Typer()


@app.command()
def init(folder: Annotated[Path, Argument(metavar="DIR", help="The study's folder.")]) -> None:
    """Start a study: write config.yaml, configs/ and profiles/."""
    from lexprobe.study.install import init_study

    init_study(folder)
    print(f"Wrote a study to {folder}. Edit config.yaml there, then start it with `lexprobe run`.")


@app.command(context_settings={"ignore_unknown_options": True})
def run(
    args: Annotated[
        list[str] | None,
        Argument(metavar="SNAKEMAKE_ARGS", help="Such as --cores 2, --configfile FILE or -n."),
    ] = None,
) -> None:
    """Run the study in this folder."""
    from lexprobe.study.install import run_workflow

    run_workflow(args or [])
