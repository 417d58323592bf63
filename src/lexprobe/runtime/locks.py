"""Locks that the system drops however their holder ends. Some cluster file systems have none."""

import fcntl
import os
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from threading import get_ident
from typing import BinaryIO

from lexprobe.runtime.errors import UserError

# On other cluster file systems a lock is seen on its own machine alone.
HOST = f"{zlib.crc32(os.fsencode(os.uname().nodename)):08x}"
_held: set[tuple[int, Path]] = set()


def hold_lock(path: Path, refusal: str) -> BinaryIO:
    """The file, locked until it is closed. Raises `refusal` if another process holds it."""
    file = path.open("a+b", buffering=0)
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        file.close()
        raise UserError(refusal) from None
    except OSError:  # the file system has no locks
        pass
    return file


def is_held(path: Path, *, wait: bool = False) -> bool | None:
    """With `wait`, the answer comes once the holder has gone. None if there is no telling."""
    try:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | (0 if wait else fcntl.LOCK_NB))
    except BlockingIOError:
        return True
    except OSError:
        return None
    return False


@contextmanager
def waiting_for(path: Path) -> Iterator[None]:
    """Hold the lock once others have let go of it, or go on without where there can be none.

    A thread that holds it already goes on: compiling one kernel compiles those that it calls.
    """
    with ExitStack() as stack:
        if (mine := (get_ident(), path)) not in _held:
            with suppress(OSError):
                path.parent.mkdir(parents=True, exist_ok=True)
                fcntl.flock(stack.enter_context(path.open("ab")), fcntl.LOCK_EX)
            _held.add(mine)
            stack.callback(_held.remove, mine)
        yield
