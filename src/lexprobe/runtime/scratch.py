"""Working folders that go when their work ends or, after a kill, when the next work begins.

A folder's owner holds a lock on a file in it, which tells it from one that was abandoned.
"""

import errno
import fcntl
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from lexprobe.runtime.locks import HOST, is_held

_PREFIX, _LOCK = ".partial-", ".owner"
_NAME = re.compile(r"\.partial-[0-9a-f]{8}-\w{8}")
_NEW_LOCK = f"{_LOCK}.new"
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class NoRoomError(OSError):
    """Not a `UserError`, after which checkpoints are thrown away."""

    def __str__(self) -> str:
        return (
            f"There is no room to write in {self.filename} ({self.strerror}). Free some space, and "
            "run the same command again."
        )


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """A new hidden folder in `parent`, or in the system's temporary one, while the block runs."""
    parent = (parent or Path(tempfile.gettempdir())).absolute()
    sweep(parent)
    with _naming_full_disk(parent):
        folder = Path(tempfile.mkdtemp(prefix=f"{_PREFIX}{HOST}-", dir=parent))
        try:
            with (folder / _NEW_LOCK).open("wb") as lock:
                with suppress(OSError):  # without locks, the folder never counts as abandoned
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    Path(lock.name).rename(folder / _LOCK)
                yield folder
        finally:
            _remove(folder)


def is_scratch(path: Path) -> bool:
    """Is it inside a working folder?"""
    return any(map(_NAME.fullmatch, path.parts))


def sweep_below(root: Path) -> None:
    """Remove the working folders of any machine, from a tree in which no job is running."""
    for folder in list(root.rglob(f"{_PREFIX}*")):
        if _is_ours(folder) and not is_held(folder / _LOCK):
            _remove(folder)


@cache  # or writing many files into one folder would take quadratic time
def sweep(parent: Path) -> None:
    """Remove what killed processes of this machine left in `parent`, an absolute path."""
    for folder in list(parent.glob(f"{_PREFIX}{HOST}-*")):
        if _is_ours(folder) and is_held(folder / _LOCK) is False:
            _remove(folder)


def _is_ours(folder: Path) -> bool:
    """By its name and its lock. One that has no lock yet, or no longer, is empty."""
    with suppress(OSError):
        if _NAME.fullmatch(folder.name) and not folder.is_symlink():
            names = {path.name for path in folder.iterdir()}
            return not names or bool(names & {_LOCK, _NEW_LOCK})
    return False


def _remove(folder: Path) -> None:
    """The lock goes last, so that what a kill leaves, or NFS keeps while mapped, stays known."""
    locks = {folder / _LOCK, folder / _NEW_LOCK}
    with suppress(OSError):
        for path in set(folder.iterdir()) - locks:
            shutil.rmtree(path, ignore_errors=True)
            with suppress(OSError):
                path.unlink()
        if set(folder.iterdir()) <= locks:
            shutil.rmtree(folder)


@contextmanager
def _naming_full_disk(parent: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in _NO_ROOM or isinstance(error, NoRoomError):
            raise
        lasting = Path(str(parent).partition(f"{os.sep}{_PREFIX}")[0])
        raise NoRoomError(error.errno, os.strerror(error.errno), lasting) from error
