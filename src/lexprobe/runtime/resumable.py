"""A working folder that outlives an interruption, so that the same command can go on."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lexprobe.runtime.errors import UserError
from lexprobe.runtime.locks import hold_lock
from lexprobe.runtime.scratch import sweep_below

_RUN = re.compile("run-[0-9a-f]{16}")


@contextmanager
def resumable_folder(parent: Path, refusal: str, digest: str = "0" * 16) -> Iterator[Path]:
    """It stays after a kill, Ctrl-C or a full disk, and goes after success or a `UserError`.

    One run at a time has `parent`, and clears away what runs with another `digest` left in it.
    """
    folder, lock = parent / f"run-{digest[:16]}", parent / "lock"

    def remove_runs(but: Path | None = None) -> None:
        for run in parent.iterdir():
            if run != but and _RUN.fullmatch(run.name):
                shutil.rmtree(run, ignore_errors=True)  # NFS keeps files that are still mapped

    def finish() -> None:
        remove_runs()
        with suppress(FileNotFoundError):
            if not lock.stat().st_size:  # ours is empty
                lock.unlink()

    parent.mkdir(parents=True, exist_ok=True)
    try:
        with hold_lock(lock, refusal):
            remove_runs(but=folder)
            folder.mkdir(parents=True, exist_ok=True)
            sweep_below(folder)
            try:
                yield folder
            except UserError:
                finish()
                raise
            finish()
    finally:
        with suppress(OSError):  # unless it is empty, which on NFS it is not while a file is open
            parent.rmdir()
