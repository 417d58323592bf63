"""Groups of rows that are held out together. `groups` has each row's number."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from lexprobe.runtime.arrays import Ints
from lexprobe.runtime.errors import UserError

MIN_GROUPS = 3
"""One to hold out, one to choose a penalty on, and one to train on."""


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
