"""One run of a study at a time, and no lock left over when that run is killed.

Snakemake's own locks are plain files. They outlive a kill, and any run that ends in the same folder
deletes them all, also those of another study that is still running.
"""

import os
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from lexprobe.runtime.locks import HOST, hold_lock, is_held
from lexprobe.runtime.progress import log
from lexprobe.workflow.script import RUN_LOCK

_SNAKEMAKE_LOCKS = Path(".snakemake/locks")
_CLUSTER = "cluster"


class RunLock:
    """While a run lasts, the file `path` is locked and says where the run's jobs are."""

    def __init__(self, path: Path, results: str) -> None:
        self._path, self._results = path, results
        self._busy = f"Another run is making {results}. Wait for it, or stop it."
        self._file: BinaryIO | None = None

    def clear_stale(self) -> None:
        """Remove Snakemake's locks on this study if its run, and so each of its jobs, is dead."""
        with suppress(OSError):  # a dry run works in a read-only folder
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.touch()
            if held := is_held(self._path):
                log.warning("%s", self._busy)
            elif held is False and self._path.read_text() in ("", HOST):
                for lock in _SNAKEMAKE_LOCKS.glob("*.lock"):
                    if lock.read_bytes().startswith(os.fsencode(f"{self._results}/")):
                        lock.unlink()

    def take(self, *, on_cluster: bool) -> None:
        """Hold the lock until the process ends. Local jobs watch it, and end with the run."""
        self._file = hold_lock(self._path, self._busy)
        self._file.truncate(0)
        self._file.write((_CLUSTER if on_cluster else HOST).encode())
        if not on_cluster:
            os.environ[RUN_LOCK] = str(self._path.resolve())

    def note_end(self) -> None:
        if self._file:
            self._file.truncate(0)
