"""Working folders that go when their work ends or, after a kill, when the next work begins.

A folder's owner holds a lock on a file in it, which the system drops however the owner ends.
"""

import fcntl
import os
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

PREFIX = ".partial-"
# On some cluster file systems a lock is seen on its own machine alone.
HOST = f"{zlib.crc32(os.fsencode(os.uname().nodename)):08x}"
_LOCK = ".owner"


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A new hidden folder in `parent`, for the length of the block."""
    _sweep_once(parent.absolute())
    folder = Path(tempfile.mkdtemp(prefix=f"{PREFIX}{HOST}-", dir=parent))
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
    return [folder for folder in parent.glob(f"{PREFIX}{HOST}-*") if _is_abandoned(folder)]


def _is_abandoned(folder: Path) -> bool:
    try:
        with (folder / _LOCK).open("rb") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError:
        return False
    return True


@cache  # or writing many files into one folder would take quadratic time
def _sweep_once(parent: Path) -> None:
    for folder in abandoned_in(parent):
        shutil.rmtree(folder, ignore_errors=True)
