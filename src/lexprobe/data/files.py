"""The files that a user's path stands for: those of a folder or glob, and an archive's members.

No archive is unpacked, and no member's name becomes a path.
"""

import errno
import glob
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from lzma import LZMAError
from pathlib import Path, PurePath
from typing import IO, Literal, NamedTuple, cast

from lexprobe.data.text import open_bytes
from lexprobe.runtime.errors import UserError

ARCHIVE_SUFFIX = re.compile(r"\.(zip|tgz|tar(\.(gz|bz2|xz|zst))?)$", re.IGNORECASE)

_ZIP_MAGIC = (b"PK\3\4", b"PK\5\6")
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, LZMAError, EOFError, ValueError)
_CLUTTER = {"__MACOSX", "Thumbs.db", "desktop.ini"}


def list_files(entry: str) -> list[str]:
    """The files of a file, folder or glob, in order of name. A path that exists is never a glob."""
    path = Path(entry).expanduser()
    if path.exists():
        return sorted(_walk(str(path), set()))
    root = next((folder for folder in path.parents if folder.is_dir()), Path())
    matches = glob.iglob(str(path.relative_to(root)), root_dir=root, recursive=True)  # noqa: PTH207
    return sorted({file for match in matches for file in _walk(str(root / match), set())})


def is_clutter(name: str) -> bool:
    """Is this relative path hidden, or something that a file manager leaves behind?"""
    return any(_is_hidden(part) for part in PurePath(name).parts if part != "..")


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name in _CLUTTER


def _walk(path: str, above: set[Path]) -> list[str]:
    if not Path(path).is_dir():
        return [path]
    if (real := Path(path).resolve()) in above:  # a link to a folder that holds it
        return []
    files = []
    with os.scandir(path) as entries:
        for entry in entries:
            if not _is_hidden(entry.name):
                files += _walk(entry.path, above | {real}) if entry.is_dir() else [entry.path]
    return files


class Member(NamedTuple):
    name: str
    stored_bytes: int
    open: Callable[[], IO[bytes]]


def is_archive(head: bytes) -> bool:
    """Does a zip or tar archive start so?"""
    return head.startswith(_ZIP_MAGIC) or (head[257:262] == b"ustar" and b"\0" in head[:265])


@contextmanager
def open_archive(path: Path, names_in: str | None = None) -> Iterator[Iterable[Member]]:
    """The files in an archive, in its own order. Damage that the block meets is a `UserError`.

    A member of a compressed tar can only be read before the next is taken. `names_in` is the
    encoding of the names in a zip that does not state one.
    """
    try:
        with path.open("rb") as file:
            head = file.read(tarfile.BLOCKSIZE)
        is_plain = is_archive(head)
        may_have_preamble = not is_plain and path.suffix.lower() == ".zip"
        if head.startswith(_ZIP_MAGIC) or (may_have_preamble and zipfile.is_zipfile(path)):
            with zipfile.ZipFile(path, metadata_encoding=names_in) as zipped:
                yield (
                    Member(info.filename, info.compress_size, partial(zipped.open, info))
                    for info in zipped.infolist()
                    if not info.filename.endswith("/")
                )
            return
        mode: Literal["r:", "r|"] = "r:" if is_plain else "r|"
        with path.open("rb") if is_plain else open_bytes(path) as stream:
            with tarfile.open(fileobj=stream, mode=mode, tarinfo=_StrictHeader) as tar:
                extract = cast(Callable[[tarfile.TarInfo], IO[bytes]], tar.extractfile)
                yield (Member(i.name, i.size, partial(extract, i)) for i in tar if i.isfile())
            while not is_plain and stream.read(1 << 20):  # the checksum comes last
                pass
    except (RuntimeError, UnicodeError) as error:  # a password, a rare compression, or odd names
        raise UserError(
            f"{path} cannot be read ({error}). Unpack the archive and name its folder."
        ) from None
    except (*_DAMAGE, OSError) as error:
        # A damaged offset gives EINVAL; any other number is the system's own trouble.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        raise UserError(
            f"{path}: the archive is cut short or damaged ({error}). Download or copy it again."
        ) from None


def read_members(
    path: Path, wanted: Callable[[str], bool], most: int
) -> Iterator[tuple[str, bytes | None]]:
    """Each file's name and, if it is `wanted`, its first `most` bytes, in the archive's order."""
    with open_archive(path, "utf-8") as members:  # macOS writes UTF-8 names without saying so
        for member in members:
            if wanted(name := member.name.replace("\\", "/")):
                with member.open() as stream:
                    yield name, stream.read(most)
            else:
                yield name, None


class _StrictHeader(tarfile.TarInfo):
    """tarfile takes a cut or damaged header for the archive's end, and says nothing."""

    @classmethod
    def fromtarfile(cls, tarfile_: tarfile.TarFile) -> _StrictHeader:
        try:
            return super().fromtarfile(tarfile_)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise tarfile.ReadError(str(error)) from None
