"""One run at a time, by a lock that the system drops however its holder ends."""

import fcntl
from pathlib import Path
from typing import BinaryIO

from lexprobe.runtime.errors import UserError


def hold_lock(path: Path, refusal: str) -> BinaryIO:
    """The file, locked until it is closed. Raises `refusal` if another process holds it."""
    file = path.open("a+b", buffering=0)
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        file.close()
        raise UserError(refusal) from None
    except OSError:  # some cluster file systems have no locks
        pass
    return file
