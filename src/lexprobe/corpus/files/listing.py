"""The files that a user's path stands for."""

import glob
import os
from pathlib import Path, PurePath

_CLUTTER = {"__MACOSX", "Thumbs.db", "desktop.ini"}


def list_files(entry: str) -> list[str]:
    """The files of a file, folder or glob, in order of name. A path that exists is never a glob."""
    path = Path(entry).expanduser()
    if path.exists():
        return sorted(_walk(str(path), set()))
    root = next((folder for folder in path.parents if folder.is_dir()), Path())
    matches = glob.iglob(str(path.relative_to(root)), root_dir=root, recursive=True)  # noqa: PTH207
    return sorted({file for match in matches for file in _walk(str(root / match), set())})


def is_clutter(name: str) -> bool:
    """Is this relative path hidden, or something that a file manager leaves behind?"""
    return any(_is_hidden(part) for part in PurePath(name).parts if part != "..")


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name in _CLUTTER


def _walk(path: str, above: set[Path]) -> list[str]:
    if not Path(path).is_dir():
        return [path]
    if (real := Path(path).resolve()) in above:  # a link to a folder that holds it
        return []
    files = []
    with os.scandir(path) as entries:
        for entry in entries:
            if not _is_hidden(entry.name):
                files += _walk(entry.path, above | {real}) if entry.is_dir() else [entry.path]
    return files
