"""Writing arrays. `np.save` and `tofile` lose a file's last bytes to a full disk without a word."""

from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any, cast

import numpy as np
from numpy.typing import NDArray


def save_array(target: Path | IO[bytes], array: NDArray[Any]) -> None:
    """The bytes of `np.save`, to a path or to a file that was opened with buffering."""
    if isinstance(target, Path):
        with target.open("wb") as file:
            save_array(file, array)
    else:
        # NumPy writes to a real file through C's buffer, and ignores the error of its last flush.
        np.save(cast(IO[bytes], SimpleNamespace(write=target.write)), array, allow_pickle=False)
