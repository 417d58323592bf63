"""Where compiled kernels are kept, and how damage to them is noticed."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_cache_path

from lexprobe.runtime.locks import waiting_for


def cache_root() -> Path:
    """Outside the install, which may be read-only."""
    return Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("lexprobe") / "kernels")


@contextmanager
def checked(folder: Path) -> Iterator[None]:
    """While Numba loads or saves a kernel in `folder`, it holds intact files or none.

    Numba checks nothing, and would run damaged machine code. Jobs that start together wait here
    for the first to compile, and then load its result.
    """
    record = folder / "checksum"
    with waiting_for(folder / "lock"):
        recorded = b""
        with suppress(FileNotFoundError):
            recorded = record.read_bytes()
        if _checksum(folder) != recorded:
            for file in _numbas_files(folder):
                file.unlink(missing_ok=True)
        yield
        if (checksum := _checksum(folder)) != recorded:
            record.write_bytes(checksum)


def _numbas_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.nb[ic]"))


def _checksum(folder: Path) -> bytes:
    return hashlib.sha256(b"".join(map(Path.read_bytes, _numbas_files(folder)))).digest()
