"""Reading the files of a folder that was stored without checksums, so as to name a damaged one."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from lexprobe.runtime.arrays import map_array
from lexprobe.runtime.files import read_words
from lexprobe.runtime.integrity import damaged

AT_ONCE = 1 << 22


def require(is_sound: object, file: Path, why: str) -> None:
    if not is_sound:
        raise damaged(file, why)


def checked_array(file: Path, length: int | None = None) -> NDArray[Any]:
    with _naming(file):
        array = map_array(file)
    require(length in (None, len(array)), file, f"it has {len(array):,} entries, not {length}")
    return array


def count_words(file: Path, length: int | None = None) -> int:
    with _naming(file):
        n_words, text = len(read_words(file)), file.read_bytes()
    require(text[-1:] in (b"", b"\n"), file, "its last line has no end")
    require(length in (None, n_words), file, f"it has {n_words:,} lines, not {length}")
    return n_words


@contextmanager
def _naming(file: Path) -> Iterator[None]:
    try:
        yield
    except (EOFError, ValueError) as error:
        raise damaged(file, "it is cut short, or cannot be read") from error
