"""Facts about files, worked out once and kept until the file changes."""

import hashlib
import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from lexprobe.runtime.files import write_json, write_text
from lexprobe.runtime.progress import Progress

Stamp = list[int]


def stamp(path: Path) -> Stamp:
    """Changes when the file is written to, even by a copy that keeps an older date."""
    status = path.stat()
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


class Memo:
    """`describe(path)`, which must fit in JSON, remembered in the file `record` between runs."""

    def __init__(self, record: Path, describe: Callable[[Path], Any]) -> None:
        self._record = record.absolute()
        self._describe = describe
        self._changed = False
        try:
            self._known: dict[str, list[Any]] = json.loads(record.read_bytes())
        except OSError, ValueError:
            self._known = {}

    def of(self, path: Path) -> Any:
        now, known = stamp(path), self._known.get(str(path))
        if known is None or known[0] != now:
            known = self._known[str(path)] = [now, self._describe(path)]
            self._changed = True
        return known[1]

    def stamp_of(self, path: Path) -> Stamp:
        """The file's stamp when `of` was last called."""
        found: Stamp = self._known[str(path)][0]
        return found

    def save(self) -> None:
        if self._changed:
            with suppress(OSError):  # a dry run works in a read-only folder, only slower
                write_json(self._record, self._known)
            self._changed = False


class Checksums(Memo):
    """The SHA-256 of files."""

    def __init__(self, record: Path) -> None:
        super().__init__(record, sha256)

    def of_each(self, files: Iterable[Path]) -> dict[Path, str]:
        sizes = {file: file.stat().st_size for file in files}
        progress, found = Progress("Checksums", sum(sizes.values())), {}
        for file, size in sizes.items():
            found[file] = self.of(file)
            progress.advance(size)
        return found


def or_last_seen(record: Path, version: str) -> str:
    """Software that is not installed counts as last seen, so that its results still serve."""
    seen = ""
    with suppress(OSError):
        seen = record.read_text()
    if version and version != seen:
        with suppress(OSError):  # a dry run works in a read-only folder
            write_text(record, version)
    return version or seen


def fingerprint(content: Any) -> str:
    """A short name for anything that fits in JSON."""
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:24]


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
