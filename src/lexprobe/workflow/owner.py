"""Keeps two studies, or two runs of one, from writing into one folder."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from lexprobe.runtime.errors import UserError
from lexprobe.runtime.files import read_words, write_words
from lexprobe.runtime.locks import HOST, hold_lock, is_held, waiting_for
from lexprobe.runtime.progress import log
from lexprobe.workflow.receipts import WORK, Results
from lexprobe.workflow.script import RUN_LOCK


class Owner:
    """The study files that a folder of results belongs to.

    It is the same study if it only adds or drops files that override the others, or if its
    earlier file is gone, as after a renaming.
    """

    def __init__(self, results: Results, files: Iterable[Path]) -> None:
        self._results, self._root = results, results.root.resolve()
        self._record = results.records / "study-files"
        self._files = {Path(file).resolve() for file in files}

    def check(self) -> None:
        earlier = {file for file in _paths_in(self._record, self._root) if file.exists()}
        if earlier - self._files and self._files - earlier:
            raise UserError(
                f"{self._results.root} holds the results of {_listed(earlier)}, which this run "
                f"would replace. Give {_listed(self._files - earlier)} another `name:`, or rename "
                "that folder first. Equal spaces are reused either way."
            )

    def claim(self) -> None:
        # Relative to the results, so that a copy of the whole study belongs to its own files.
        write_words(self._record, sorted(os.path.relpath(f, self._root) for f in self._files))

    def claim_work(self) -> None:
        if not (self._root / WORK).is_symlink():
            return
        work = (self._root / WORK).resolve()
        record = work / ".lexprobe-study"
        with waiting_for(work / ".lexprobe-study.lock"):
            for other in _paths_in(record, work) - {self._root}:
                if (other / WORK).resolve() == work:
                    raise UserError(
                        f"{self._results.root / WORK} is a link to {work}, which {other} uses too. "
                        "They would overwrite each other's files. Link it to a folder of its own."
                    )
            write_words(record, [str(self._root)])


def _paths_in(record: Path, start: Path) -> set[Path]:
    return {(start / name).resolve() for name in (read_words(record) if record.exists() else [])}


def _listed(files: set[Path]) -> str:
    return ", ".join(sorted(map(os.path.relpath, files)))


_SNAKEMAKE_LOCKS = Path(".snakemake/locks")
_CLUSTER = "cluster"


class RunLock:
    """While a run lasts, the file `path` is locked and says where the run's jobs are.

    Snakemake's own locks are plain files. They outlive a kill, and any run that ends in the same
    folder deletes them all, also those of another study that is still running.
    """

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
