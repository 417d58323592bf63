"""Groups of rows that are held out together. `groups` has each row's number."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from lexprobe.runtime.arrays import Float32s, Ints
from lexprobe.runtime.errors import UserError

MIN_GROUPS = 3
"""One to hold out, one to choose a penalty on, and one to train on."""
FEW_COINCIDENCES = 0.1


def connect(n_rows: int, labellings: Iterable[Sequence[Hashable]]) -> Ints:
    """Number the rows so that any two with the same label in some labelling get the same number."""
    parent = list(range(n_rows))

    def root(row: int) -> int:
        while parent[row] != row:
            parent[row] = parent[parent[row]]
            row = parent[row]
        return row

    for labels in labellings:
        first_with: dict[Hashable, int] = {}
        for row, label in enumerate(labels):
            low, high = sorted((root(first_with.setdefault(label, row)), root(row)))
            parent[high] = low
    return np.unique([root(row) for row in range(n_rows)], return_inverse=True)[1]


def equal_by_chance(vectors: Float32s) -> bool:
    """Whether rows can be equal by coincidence, as those of a few features can.

    It is asked whether equal rows would remain if each column were shuffled by itself. They would
    not in an embedding, whose equal rows are therefore one entry under two names.
    """
    n_pairs = len(vectors) * (len(vectors) - 1) / 2
    expected = n_pairs
    for column in vectors.T:
        if expected < FEW_COINCIDENCES:
            break
        sizes = np.unique(column, return_counts=True)[1]
        expected *= np.sum(sizes * (sizes - 1) / 2) / n_pairs
    return expected >= FEW_COINCIDENCES


def require_groups(groups: Ints) -> None:
    if (found := len(np.unique(groups))) < MIN_GROUPS:
        raise UserError(
            f"Only {found} different rated words have a vector, and holding words out needs at "
            f"least {MIN_GROUPS}. Use more rated words, or vectors that cover more of them."
        )


def group_rows(groups: Ints) -> list[Ints]:
    """The rows of each group, in the order of the groups' numbers."""
    order = np.argsort(groups, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(groups[order])) + 1)


def groups_by_size(groups: Ints) -> list[Ints]:
    """For each size of group, smallest first, a matrix with the rows of one group per line."""
    order = np.argsort(groups, kind="stable")
    _, starts, sizes = np.unique(groups[order], return_index=True, return_counts=True)
    return [order[starts[sizes == size, None] + np.arange(size)] for size in np.unique(sizes)]


def assign_folds(groups: Ints, n_folds: int, seed: int) -> Ints:
    """A fold for each row: the groups are shuffled and dealt out."""
    labels, group_of = np.unique(groups, return_inverse=True)
    return np.random.default_rng(seed).permutation(len(labels))[group_of] % n_folds
