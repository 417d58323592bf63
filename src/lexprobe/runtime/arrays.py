"""Names for the array types that cross module borders, and arrays in files."""

from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any, cast

import numpy as np
from numpy.typing import NDArray

Float32s = NDArray[np.float32]
Floats = NDArray[np.float64]
Int32s = NDArray[np.int32]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]


def map_array(path: Path) -> NDArray[Any]:
    """A stored array, which is read-only and stays on disk."""
    return np.asarray(np.load(path, mmap_mode="r"))


def save_array(target: Path | IO[bytes], array: NDArray[Any]) -> None:
    """The bytes of `np.save`, to a path or to a file that was opened with buffering.

    `np.save` and `tofile` themselves lose a file's last bytes to a full disk without a word.
    """
    if isinstance(target, Path):
        with target.open("wb") as file:
            save_array(file, array)
    else:
        # NumPy writes to a real file through C's buffer, and ignores the error of its last flush.
        np.save(cast(IO[bytes], SimpleNamespace(write=target.write)), array, allow_pickle=False)
