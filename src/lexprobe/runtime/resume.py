"""Work that outlives its run, so that the next run need not do it again.

An `origin` is all that the work depends on: text, settings and code. Work is kept under a name that
is made from its origin, and takes the place of what was kept in that folder for any other.
"""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lexprobe.runtime.errors import UserError
from lexprobe.runtime.files import flush_for
from lexprobe.runtime.integrity import checksum
from lexprobe.runtime.locks import hold_lock
from lexprobe.runtime.memo import fingerprint
from lexprobe.runtime.progress import log
from lexprobe.runtime.scratch import scratch_folder, sweep_below

_RUN = re.compile(r"run-[0-9a-f]{16}(\.[0-9a-f]{8})?")


def run_name(origin: object) -> str:
    """`origin` counts by its `repr`."""
    return f"run-{fingerprint(ascii(origin))[:16]}"


@contextmanager
def keeping(folder: Path, origin: object) -> Iterator[Path]:
    """Yield a path to write a file at. On success it is kept, with its checksum in its name."""
    folder.mkdir(parents=True, exist_ok=True)
    with scratch_folder(folder) as holder:
        yield (draft := holder / "draft")
        file = folder / f"{run_name(origin)}.{checksum(draft)}"
        flush_for(file, [draft])
        draft.replace(file)  # in one move, so that a kill cannot leave it under another name
    _remove_runs(folder, but=file)


def find_kept(folder: Path, origin: object) -> Path | None:
    """The file that was kept for `origin`, unless it has been damaged since."""
    for file in sorted(folder.glob(f"{run_name(origin)}.*")):
        if file.suffix == f".{checksum(file)}":
            return file
        log.warning("The checkpoint %s is damaged. Starting again.", file)
    return None


@contextmanager
def resumable_folder(parent: Path, refusal: str, origin: object = None) -> Iterator[Path]:
    """It stays after a kill, Ctrl-C or a full disk, and goes after success or a `UserError`.

    One run at a time has `parent`, and any other is refused.
    """
    folder, lock = parent / run_name(origin), parent / "lock"

    def finish() -> None:
        _remove_runs(parent)
        with suppress(FileNotFoundError):
            if not lock.stat().st_size:  # ours is empty
                lock.unlink()

    parent.mkdir(parents=True, exist_ok=True)
    try:
        with hold_lock(lock, refusal):
            _remove_runs(parent, but=folder)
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


def _remove_runs(parent: Path, but: Path | None = None) -> None:
    for run in parent.iterdir():
        if run != but and _RUN.fullmatch(run.name):
            if run.is_dir():
                shutil.rmtree(run, ignore_errors=True)  # NFS keeps files that are still mapped
            else:
                run.unlink(missing_ok=True)
