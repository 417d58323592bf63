"""Working folders that go when their work ends or, after a kill, when the next work begins.

A folder's owner holds a lock on a file in it, which tells it from one that was abandoned.
"""

import errno
import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from lexprobe.runtime.locks import HOST, is_held

_PREFIX, _LOCK = ".partial-", ".owner"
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
            with (folder / f"{_LOCK}.new").open("wb") as lock:
                with suppress(OSError):  # without locks, the folder never counts as abandoned
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    Path(lock.name).rename(folder / _LOCK)
                yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)  # NFS keeps files that are still mapped


def abandoned_in(parent: Path) -> list[Path]:
    """The working folders in `parent` that killed processes of this machine left."""
    return [own for own in parent.glob(f"{_PREFIX}{HOST}-*") if is_held(own / _LOCK) is False]


def sweep_below(root: Path) -> None:
    """Remove the working folders of any machine, from a tree in which no job is running."""
    for folder in list(root.rglob(f"{_PREFIX}*")):
        if not is_held(folder / _LOCK):
            shutil.rmtree(folder, ignore_errors=True)


@cache  # or writing many files into one folder would take quadratic time
def sweep(parent: Path) -> None:
    """Remove what is abandoned in `parent`, an absolute path."""
    for folder in abandoned_in(parent):
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _naming_full_disk(parent: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in _NO_ROOM or isinstance(error, NoRoomError):
            raise
        lasting = Path(str(parent).partition(f"{os.sep}{_PREFIX}")[0])
        raise NoRoomError(error.errno, os.strerror(error.errno), lasting) from error
