"""Checks on where a command will write, made before its slow work."""

import filecmp
import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from lexprobe.data.text import open_bytes
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.files import stored_names, write_text
from lexprobe.runtime.integrity import record_of
from lexprobe.runtime.scratch import scratch_folder
from lexprobe.spaces.files.array_words import word_lists_of
from lexprobe.spaces.space import check_can_save

_START_BYTES = 1 << 10


def check_folder(folder: Path) -> Path:
    """Refuse a folder that cannot be made or written in. Returns its nearest existing ancestor."""
    folder = folder.resolve()
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    if not nearest.is_dir():
        raise UserError(f"{nearest} is a file, but the output needs a folder. Choose another name.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise UserError(f"You may not write in {nearest}. Choose another place for the output.")
    return nearest


def check_file(
    file: Path, inputs: Iterable[Path | None], start: bytes, *, shown_by: Path | None = None
) -> None:
    """Refuse a file that cannot be written, is an input, or is no earlier output of the command.

    An earlier output begins with the pattern `start`. Of one that looks like any other file of its
    type, that is asked of `shown_by`, which the command writes before it.
    """
    file = file.resolve() if ".." in file.parts else file  # `new/../a` is `a` once `new` is made
    if file.exists() and not file.is_file():
        raise UserError(f"{file} is a folder or a device, but the output is a file. Name a file.")
    check_folder(file.resolve().parent)
    if not file.exists():
        return
    for source in filter(None, inputs):
        own = [source / name for name in stored_names(source)] if source.is_dir() else [source]
        if _identities([*own, *word_lists_of(source)]) & _identities([file]):
            raise UserError(f"{file} is an input, and would be overwritten. Choose another name.")
    if file.stat().st_size and not _starts_with(shown_by or file, start):
        raise _not_ours(file)


def export_to(file: Path, inputs: Iterable[Path], write: Callable[[Path], None]) -> None:
    """Other programs' formats cannot say who wrote a file, so the user's cache keeps a note.

    A file without one is accepted only if it is what `write` makes.
    """
    check_file(file, inputs, start=b"")
    if file.exists() and file.stat().st_size and not _note_on(file).exists():
        with scratch_folder(file.resolve().parent) as folder:
            write(folder / file.name)
            if not filecmp.cmp(folder / file.name, file, shallow=False):
                raise _not_ours(file)
    else:
        write(file)
    with suppress(OSError):  # a read-only home
        write_text(_note_on(file), "")


def _note_on(export: Path) -> Path:
    return user_cache_path("lexprobe") / "exports" / "-".join(map(str, record_of(export).values()))


def _not_ours(file: Path) -> UserError:
    return UserError(
        f"{file} is not an earlier output of this command, and would be overwritten. "
        "Move it, or choose another name."
    )


def check_space_folder(folder: Path, inputs: Iterable[str], *, sparse: bool = False) -> None:
    """Refuse a folder in which a space would replace the user's files, or ones that are read."""
    check_folder(folder)
    folder = folder.resolve()
    check_can_save(folder, sparse=sparse)
    if own := _identities(folder / name for name in stored_names(folder)):
        for file in inputs:
            if own & _identities([Path(file)]):
                raise UserError(
                    f"{file} is part of both the corpus and the output. "
                    "Keep the space outside the corpus's folder, or name the texts alone."
                )


def _identities(files: Iterable[Path]) -> set[tuple[int, int]]:
    """The same through any link or spelling of a name."""
    return {(found.st_dev, found.st_ino) for found in (f.stat() for f in files if f.exists())}


def _starts_with(file: Path, pattern: bytes) -> bool:
    try:
        with open_bytes(file) as stream:
            return re.match(pattern, stream.read(_START_BYTES), re.DOTALL) is not None
    except UserError:  # it is missing, or is not what its name says
        return False
