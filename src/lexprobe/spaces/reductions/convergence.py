"""When an iterative factorisation stops, and what it says about that."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from lexprobe.runtime.arrays import Float32s
from lexprobe.runtime.progress import Progress, log

ROUND = 10  # iterations between two checks, and two checkpoints

Epochs = Callable[..., Iterable[int]]
"""`Training.epochs`, or `without_checkpoints`."""


def without_checkpoints(n_epochs: int, progress: Progress, *state: Float32s) -> range:
    return range(n_epochs)


def until_settled(
    label: str,
    run: Callable[[int], float],
    state: list[Float32s],
    most: int,
    tolerance: float,
    epochs: Epochs,
) -> tuple[float, dict[str, Any]]:
    """Iterate until a round adds less than the share `tolerance` to what the factors explain.

    `run(n)` does n iterations on `state` in place, and returns how much it then explains.
    The result is the last such number, and the `outcome`.
    """
    n_rounds = -(-most // ROUND)
    progress = Progress(label, n_rounds)
    explained = np.full(1, np.nan)
    done, converged = 0, False
    for turn in epochs(n_rounds, progress, *state, explained):
        done = min(most, (turn + 1) * ROUND)
        n = done - turn * ROUND
        earlier, explained[0] = explained[0], run(n)
        progress.advance()
        if converged := bool(
            abs(explained[0] - earlier) <= tolerance * n / ROUND * abs(explained[0])
        ):
            break
    return float(explained[0]), outcome(label, done, converged=converged)


def outcome(label: str, iterations: int, *, converged: bool) -> dict[str, Any]:
    if not converged:
        log.warning(
            "%s had not converged after %d iterations, as the space's meta.json records. "
            "Raise `iterations` to go further.",
            label,
            iterations,
        )
    return {"iterations": iterations, "converged": converged}
