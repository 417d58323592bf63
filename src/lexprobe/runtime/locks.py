"""Locks that the system drops however their holder ends. Some cluster file systems have none."""

import fcntl
import os
import zlib
from pathlib import Path
from typing import BinaryIO

from lexprobe.runtime.errors import UserError

# On other cluster file systems a lock is seen on its own machine alone.
HOST = f"{zlib.crc32(os.fsencode(os.uname().nodename)):08x}"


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
