"""`data list` and `data fetch`."""

from typing import Annotated

from typer import Argument, Option, Typer

app = Typer(no_args_is_help=True, rich_markup_mode=None)


@app.command("list")
def list_data() -> None:
    """Show each data set, its terms, and whether this machine has it."""
    from lexprobe.commands.data import list_datasets

    list_datasets()


@app.command()
def fetch(
    names: Annotated[list[str], Argument(metavar="NAME", help="From `lexprobe data list`.")],
    timeout: Annotated[
        float, Option(min=0.01, max=3600, metavar="SECONDS", help="Give up a silent source.")
    ] = 30,
) -> None:
    """Download data sets, check them, and print their paths."""
    from lexprobe.commands.data import fetch_datasets

    fetch_datasets(names, timeout)
