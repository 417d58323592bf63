"""The members of zip and tar archives, one at a time. No member's name becomes a path."""

import errno
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import IO

from lexprobe.corpus.files.listing import is_clutter
from lexprobe.corpus.files.openings import ZIP_MAGIC
from lexprobe.corpus.files.pieces import Piece
from lexprobe.corpus.files.source import BadText
from lexprobe.data.archives import DAMAGE, StrictHeader
from lexprobe.data.text import open_bytes


def members(piece: Piece, *, compressed: bool, scratch: Path) -> Generator[tuple[str, Path]]:
    """Each member's name, and a copy of it that lasts until the next.

    Members come in order of name, and a piece has those that would start in its range of bytes
    if they were stored so. A compressed tar can only be read whole, in its own order.
    """
    path = Path(piece.path)
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        copy = Path(folder, "member")
        try:
            for name, stream in _streamed(path) if compressed else _chosen(piece):
                with stream, copy.open("wb") as file:
                    shutil.copyfileobj(stream, file)
                yield name, copy
        except (*DAMAGE, OSError) as error:
            # A damaged offset gives EINVAL; any other number is the system's own trouble.
            if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
                raise
            raise BadText(
                f"the archive is cut short or damaged ({error}). Download or copy it again."
            ) from None
        except RuntimeError as error:  # a password, or a rare kind of compression
            raise BadText(f"{error}. Unpack the archive and name its folder.") from None


def _chosen(piece: Piece) -> Iterator[tuple[str, IO[bytes]]]:
    with Path(piece.path).open("rb") as file:
        is_zip = file.read(4) in ZIP_MAGIC
        file.seek(0)
        if is_zip:
            with zipfile.ZipFile(file) as zipped:
                files = [info for info in zipped.infolist() if not info.filename.endswith("/")]
                for at in _in_range([(info.filename, info.compress_size) for info in files], piece):
                    yield files[at].filename, zipped.open(files[at])
        else:
            with tarfile.open(fileobj=file, mode="r:", tarinfo=StrictHeader) as tar:
                infos = [info for info in tar if info.isfile()]
                for at in _in_range([(info.name, info.size) for info in infos], piece):
                    if stream := tar.extractfile(infos[at]):
                        yield infos[at].name, stream


def _streamed(path: Path) -> Iterator[tuple[str, IO[bytes]]]:
    with open_bytes(path) as file:
        with tarfile.open(fileobj=file, mode="r|", tarinfo=StrictHeader) as tar:
            for info in tar:
                if info.isfile() and not is_clutter(info.name) and (data := tar.extractfile(info)):
                    yield info.name, data
        while file.read(1 << 20):  # the checksum comes last
            pass


def _in_range(sizes: list[tuple[str, int]], piece: Piece) -> Iterator[int]:
    offset = 0
    for index in sorted(range(len(sizes)), key=lambda index: sizes[index][0]):
        name, size = sizes[index]
        inside = piece.start <= offset and (piece.end is None or offset < piece.end)
        if inside and not is_clutter(name):
            yield index
        offset += size
