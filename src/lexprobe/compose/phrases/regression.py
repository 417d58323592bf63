"""Ridge regression for lexical functions, in dual form.

A word's function is fitted to far fewer phrases than it has coefficients. So it is kept as a
weighted sum over those phrases, and its dim² (or dim³) coefficients are never written out.
Every argument has a constant 1 added to it, whose coefficients are penalised like the others.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexprobe.runtime.arrays import Floats, Ints


@dataclass(frozen=True)
class Matrix:
    """The W that minimises ‖XW − Y‖² + penalty ‖W‖², for `arguments` X and `targets` Y."""

    arguments: Floats
    targets: Floats

    def apply(self, penalty: float, arguments: Floats) -> Floats:
        return _shares(self.arguments, arguments, penalty) @ self.targets

    def left_out_errors(self, penalties: Sequence[float]) -> Floats:
        """For each penalty, the summed squared error on each example when fitted without it."""
        values, basis = np.linalg.eigh(_kernel(self.arguments, self.arguments))
        rotated = basis.T @ self.targets
        errors = []
        for penalty in penalties:
            scaled = basis / (values + penalty)
            residuals = (scaled @ rotated) / np.vecdot(scaled, basis)[:, None]
            errors.append(np.sum(residuals**2))
        return np.array(errors)


@dataclass(frozen=True)
class Tensor:
    """A transitive verb, by the two regressions of Grefenstette et al. (2013).

    First, each verb phrase gets a `Matrix` from subjects to `targets`. Then a second ridge
    regression goes from objects to those matrices. Example i has the object `objects[groups[i]]`.
    """

    subjects: Floats
    objects: Floats
    groups: Ints
    targets: Floats

    def apply(self, penalty: float, subjects: Floats, objects: Floats) -> Floats:
        by_object = _shares(self.objects, objects, penalty)[:, self.groups]
        by_subject = _kernel(subjects, self.subjects) @ self._first_inverse(penalty)
        shares: Floats = by_object * by_subject
        return shares @ self.targets

    def left_out_errors(self, penalties: Sequence[float]) -> Floats:
        """As for a `Matrix`. An object's only example leaves the second regression too."""
        between = _kernel(self.subjects, self.subjects)
        same = self.groups[:, None] == self.groups
        alone = same.sum(axis=1) == 1
        errors = []
        for penalty in penalties:
            first, second = self._first_inverse(penalty), _inverse(self.objects, penalty)
            by_subject = np.where(same, _without_self(first), between @ first)
            by_object = np.where(
                alone[:, None],
                _without_self(second)[self.groups],
                (np.eye(len(second)) - penalty * second)[self.groups],
            )
            predicted = (by_object[:, self.groups] * by_subject) @ self.targets
            errors.append(np.sum((predicted - self.targets) ** 2))
        return np.array(errors)

    def _first_inverse(self, penalty: float) -> Floats:
        """The inverses of the first regressions, as the blocks of one matrix."""
        inverse = np.zeros((len(self.groups),) * 2)
        sizes = np.bincount(self.groups)
        by_group = np.argsort(self.groups, kind="stable")
        for size in np.unique(sizes):
            own = by_group[sizes[self.groups[by_group]] == size].reshape(-1, size)
            inverse[own[:, :, None], own[:, None, :]] = _inverse(self.subjects[own], penalty)
        return inverse


def _kernel(a: Floats, b: Floats) -> Floats:
    return a @ b.mT + 1


def _penalised(examples: Floats, penalty: float) -> Floats:
    return _kernel(examples, examples) + penalty * np.eye(examples.shape[-2])


def _inverse(examples: Floats, penalty: float) -> Floats:
    return np.asarray(np.linalg.inv(_penalised(examples, penalty)), np.float64)


def _shares(examples: Floats, queries: Floats, penalty: float) -> Floats:
    """The share of each example's target in the prediction for each query: (queries, examples)."""
    solved = np.linalg.solve(_penalised(examples, penalty), _kernel(examples, queries))
    return np.asarray(solved.T, np.float64)


def _without_self(inverse: Floats) -> Floats:
    """Row i holds the shares that predict example i from the others."""
    return np.eye(len(inverse)) - inverse / np.diag(inverse)[:, None]
