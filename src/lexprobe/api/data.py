"""The catalogue: listing and fetching its data sets, and telling their names from paths."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lexprobe.api.calls import as_path, as_words, public
from lexprobe.data import catalogue
from lexprobe.runtime.errors import UserError, suggest

if TYPE_CHECKING:
    import pandas as pd


@public
def datasets() -> pd.DataFrame:
    """The catalogue's data sets, by name. `folder` is empty for one that this machine lacks."""
    import pandas as pd

    return pd.DataFrame(dataset_rows()).set_index("name")


def dataset_rows() -> Iterator[dict[str, str]]:
    for name, dataset in catalogue.CATALOGUE.items():
        paths = catalogue.find(name)
        yield {
            "name": name,
            "kind": dataset.kind,
            "tasks": ", ".join(dataset.tasks),
            "description": dataset.description,
            "terms": dataset.terms,
            "folder": os.path.commonpath([path.parent for path in paths]) if paths else "",
            "how_to_get": "" if paths else catalogue.how_to_get(name),
        }


@public
def fetch(names: str | Sequence[str], *, timeout: float = 30) -> list[Path]:
    """Download data sets, check them, and return their files. `timeout` is in seconds."""
    return list(fetched(as_words("names", names), timeout))


def fetched(names: Sequence[str], timeout: float) -> Iterator[Path]:
    from lexprobe.data.fetch import fetch

    names = catalogue.spelt_out(names)
    for name in names:
        catalogue.entry(name)  # a misspelt name stops it before the first download
    for name in names:
        yield from fetch(name, timeout)


def _is_catalogued(argument: object, kind: str) -> bool:
    """Is this a catalogue name? `./name` and a `Path` always mean a path."""
    known = catalogue.CATALOGUE
    return isinstance(argument, str) and argument in known and known[argument].kind == kind


def names_among(arguments: Sequence[object], kind: str) -> list[str]:
    """The catalogue names, for a kind of data that a folder can hold. One on disk is a path."""
    names = (str(one) for one in arguments if _is_catalogued(one, kind))
    return [name for name in names if not Path(name).exists()]


def source_of(argument: str, kind: str) -> dict[str, str]:
    """The `dataset` or the `path` that an argument stands for."""
    if _is_catalogued(argument, kind) and not Path(argument).is_file():
        return {"dataset": argument}
    if not as_path(kind, argument).exists() and not Path(argument).suffix:
        names = [name for name in catalogue.CATALOGUE if _is_catalogued(name, kind)]
        what = kind if kind == "ratings" else f"a {kind}"
        in_folder = [name for name in names if name.endswith(f"/{argument}")]
        if in_folder:
            return {"dataset": in_folder[0]}
        raise UserError(
            f"'{argument}' is neither a file nor {what} in the catalogue. "
            f"{suggest(argument, names)}"
        )
    return {"path": argument}
