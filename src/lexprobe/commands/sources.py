"""Whether an argument is a name in the catalogue or a path."""

from collections.abc import Sequence
from pathlib import Path

from lexprobe.data.catalogue import CATALOGUE
from lexprobe.runtime.errors import UserError, suggest


def _is_catalogued(argument: str, kind: str) -> bool:
    """Is this a catalogue name? `./name` always means a path."""
    return argument in CATALOGUE and CATALOGUE[argument].kind == kind


def names_among(arguments: Sequence[str], kind: str) -> list[str]:
    """The catalogue names, for a kind of data that a folder can hold. One on disk is a path."""
    return [one for one in arguments if _is_catalogued(one, kind) and not Path(one).exists()]


def source_of(argument: str, kind: str) -> dict[str, str]:
    """The `dataset` or the `path` that an argument stands for."""
    if _is_catalogued(argument, kind) and not Path(argument).is_file():
        return {"dataset": argument}
    if not Path(argument).exists() and not Path(argument).suffix:
        names = [name for name in CATALOGUE if _is_catalogued(name, kind)]
        what = kind if kind == "ratings" else f"a {kind}"
        in_folder = [name for name in names if name.endswith(f"/{argument}")]
        if in_folder:
            return {"dataset": in_folder[0]}
        raise UserError(
            f"'{argument}' is neither a file nor {what} in the catalogue. "
            f"{suggest(argument, names)}"
        )
    return {"path": argument}
