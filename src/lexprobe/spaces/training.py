"""What every trainer is given, and the checkpoints that let it resume."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexprobe.corpus.store import TokenStore
from lexprobe.runtime.arrays import Bools, Float32s, save_array
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.progress import Progress, log
from lexprobe.runtime.resume import find_kept, keeping
from lexprobe.spaces.matrices import Vectors
from lexprobe.spaces.sparse.rows import SparseRows

LARGEST_SANE_WEIGHT = 1e3  # trained vectors stay below about 10


class Fitted(NamedTuple):
    """What a trainer returns if it has more to say than vectors. `facts` become `meta["fit"]`."""

    vectors: Vectors
    facts: dict[str, Any]


@dataclass(frozen=True)
class Training:
    """`scratch` starts empty. `checkpoints` is for this corpus, these settings and this code."""

    store: TokenStore
    count_parts: list[Path]
    scratch: Path
    threads: int
    checkpoints: Path

    def counted(self) -> SparseRows:
        """The co-occurrence counts, for a model whose settings ask for them."""
        matrix = SparseRows.open(self.count_parts)
        if matrix.n_cells == 0:
            raise _no_windows()
        return matrix

    def epochs(self, n_epochs: int, progress: Progress, *state: Float32s) -> Iterator[int]:
        """The epochs still to run. `state`, all that they change, is restored and saved here."""
        done = np.zeros(1, np.int64)
        arrays: list[NDArray[Any]] = [done, *state]
        if checkpoint := find_kept(self.checkpoints, "epochs"):
            with checkpoint.open("rb") as file:
                for array in arrays:
                    array[:] = np.load(file)
            progress.skip(done.item() / n_epochs)
            log.info("Resuming after epoch %d of %d", done.item(), n_epochs)
        for epoch in range(done.item(), n_epochs):
            yield epoch
            done += 1
            if epoch + 1 < n_epochs:
                with keeping(self.checkpoints, "epochs") as draft, draft.open("wb") as saved:
                    for array in arrays:
                        save_array(saved, array)


def only_where_learnt(vectors: Float32s, learnt: Bools) -> Float32s:
    """Zero the rows of words that never had a context, or their noise would pass for vectors."""
    if not learnt.any():
        raise _no_windows()
    vectors[~learnt] = 0
    return vectors


def _no_windows() -> UserError:
    return UserError(
        "No two words of the corpus share a window, or any other context that the model counts. If "
        "it has one word to a line or paragraph, widen its `boundary`; otherwise lower min_count."
    )


def check_not_diverged(weights: Float32s, model: str, epoch: int, learning_rate: float) -> None:
    largest = np.maximum(weights.max(), -weights.min())
    if not largest < LARGEST_SANE_WEIGHT:
        raise UserError(
            f"{model} diverged in epoch {epoch + 1}: a weight reached {largest:.3g}, because the "
            f"steps are too large. Lower learning_rate, which is {learning_rate:g}."
        )
