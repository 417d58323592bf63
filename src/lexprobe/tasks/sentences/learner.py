"""The one learner that every model of sentences gets: ridge, or logistic regression for labels.

Scaling and the penalty come from the training items alone.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from lexprobe.runtime.arrays import Floats, Ints
from lexprobe.runtime.threads import serial_libraries

PENALTIES = np.logspace(0, -5, 11)
N_FOLDS, ENOUGH_HELD_OUT = 5, 500
_FEW_SCALE = 10  # so the penalty on the few is a hundredth
_CONSTANT = 1e-6
_CLEAR_RISE = 1.005


@dataclass(frozen=True)
class Features:
    """A row for each pair: a `few` telling numbers, and `many` weak ones that need the penalty.

    The product and the absolute difference of each two `vectors` join the many.
    """

    few: Floats
    many: Floats
    vectors: tuple[tuple[Floats, Floats], ...] = ()

    @classmethod
    def of(cls, *few: Floats) -> Features:
        return cls(np.column_stack(few), np.empty((len(few[0]), 0)))

    @classmethod
    def contrasts(cls, first: Floats, second: Floats) -> Features:
        nothing = np.empty((len(first), 0))
        return cls(nothing, nothing, ((first, second),))

    def __add__(self, other: Features) -> Features:
        few, many = np.hstack([self.few, other.few]), np.hstack([self.many, other.many])
        return Features(few, many, self.vectors + other.vectors)

    def scaled(self, train: Ints) -> Floats:
        """Standardised on `train`, with `many` sharing the variance of one feature."""
        design = np.hstack([self.few, self.many, *(_contrasts(*v, train) for v in self.vectors)])
        design -= (seen := design[train]).mean(axis=0)
        spread = seen.std(axis=0)
        spread[spread < _CONSTANT] = np.inf
        spread[: self.few.shape[1]] /= _FEW_SCALE
        spread[self.few.shape[1] :] *= np.sqrt(design.shape[1] - self.few.shape[1])
        design /= spread
        return design


def _contrasts(first: Floats, second: Floats, train: Ints) -> Floats:
    """Along the principal axes of the training sentences, which turn with the space."""
    seen = np.vstack([first[train], second[train]], dtype=np.float64)
    variances, axes = np.linalg.eigh(seen.T @ seen)
    axes = axes[:, variances > _CONSTANT**2 * variances[-1]]
    first, second = first @ axes, second @ axes
    return np.hstack([first * second, np.abs(first - second)])


def predict(
    features: Features, train: Ints, gold: Floats, test: Ints, *, labels: bool, seed: int
) -> Floats:
    """Predictions for the rows `test`. `gold[i]` is the rating or the label of row `train[i]`."""
    with serial_libraries():
        design = features.scaled(train)
        seen = design[train]
        variances, axes = np.linalg.eigh(seen.T @ seen / len(seen))
        seen, variances = seen @ axes, np.maximum(variances, 0)
        if not labels:
            weights = ridge(seen, variances, gold - gold.mean())
            ratings: Floats = design[test] @ (axes @ weights) + gold.mean()
            return ratings
        classes, codes = np.unique(gold, return_inverse=True)
        weights = _tuned_logistic(seen, variances, np.eye(len(classes))[codes], seed)
        scores = design[test] @ (axes @ weights[:-1]) + weights[-1]
        likeliest: Floats = classes[scores.argmax(axis=1)]
        return likeliest


def ridge(design: Floats, variances: Floats, targets: Floats) -> Floats:
    """The weights with the least leave-one-out error. Columns are centred and uncorrelated."""
    shrunk = 1 / (len(design) * (variances[:, None] + PENALTIES))
    weights = (design.T @ targets)[:, None] * shrunk
    leverages = design**2 @ shrunk + 1 / len(design)
    errors = (targets[:, None] - design @ weights) / (1 - leverages)
    best: Floats = weights[:, np.argmin((errors**2).sum(axis=0))]
    return best


def _tuned_logistic(design: Floats, variances: Floats, targets: Floats, seed: int) -> Floats:
    """The penalty falls until the loss on held-out training items clearly rises."""
    design = np.column_stack([design, np.ones(len(design))])
    order = np.random.default_rng(seed).permutation(len(design))
    folds = np.array_split(order, N_FOLDS)
    folds = folds[: -(-ENOUGH_HELD_OUT // len(folds[0]))]
    rests = [(np.delete(design, f, 0), variances, np.delete(targets, f, 0)) for f in folds]
    starts = [np.zeros((design.shape[1], targets.shape[1]))] * len(folds)
    least, chosen, best = np.inf, PENALTIES[0], starts[0]
    for penalty in PENALTIES:
        fitted = [logistic(*rest, penalty, at) for rest, at in zip(rests, starts, strict=True)]
        loss = -sum(
            float(np.vdot(targets[fold], _log_chances(design[fold] @ weights)))
            for fold, weights in zip(folds, fitted, strict=True)
        )
        if loss > _CLEAR_RISE * least:
            break
        if loss < least:
            least, chosen, best = loss, penalty, fitted[0]
        starts = fitted
    return logistic(design, variances, targets, chosen, best)


def logistic(
    design: Floats, variances: Floats, targets: Floats, penalty: float, start: Floats
) -> Floats:
    """The W that minimises cross-entropy + penalty |W|² / 2, from the first guess `start`.

    The last column of `design` is ones, and has no penalty. The others are nearly uncorrelated, so
    their `variances` give the curvature, and L-BFGS needs few steps.
    """
    penalties = np.append(np.full(len(variances), penalty), 0)[:, None]
    scales = 1 / np.sqrt(np.append(variances, 1)[:, None] / 4 + penalties)

    def loss(scaled: Floats) -> tuple[float, Floats]:
        weights = scaled.reshape(start.shape) * scales
        logs = _log_chances(design @ weights)
        slopes = ((np.exp(logs) - targets).T @ design).T / len(design) + penalties * weights
        value = np.vdot(weights, penalties * weights) / 2 - np.vdot(targets, logs) / len(design)
        return float(value), (slopes * scales).ravel()

    options = {"gtol": 1e-4, "maxiter": 200}
    found = minimize(loss, (start / scales).ravel(), jac=True, method="L-BFGS-B", options=options)
    weights: Floats = found.x.reshape(start.shape) * scales
    return weights


def _log_chances(scores: Floats) -> Floats:
    scores = np.asfortranarray(scores)  # NumPy is slow along rows of two or three
    scores -= scores.max(axis=1, keepdims=True)
    logs: Floats = scores - np.log(np.exp(scores).sum(axis=1, keepdims=True))
    return logs
