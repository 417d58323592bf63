"""Keeps two studies from writing into one folder."""

import os
from collections.abc import Iterable
from pathlib import Path

from lexprobe.runtime.errors import UserError
from lexprobe.runtime.files import read_words, write_words
from lexprobe.runtime.locks import waiting_for
from lexprobe.workflow.receipts import WORK, Results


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
