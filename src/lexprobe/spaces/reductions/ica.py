"""Independent components of the SVD's dimensions, by scikit-learn's FastICA."""

import warnings

import numpy as np
from sklearn.decomposition import FastICA
from sklearn.exceptions import ConvergenceWarning

from lexprobe.runtime.errors import UserError
from lexprobe.runtime.threads import serial_libraries
from lexprobe.spaces.reductions.convergence import outcome
from lexprobe.spaces.reductions.svd import left_singular_vectors
from lexprobe.spaces.training import Fitted, Training
from lexprobe.study.models import CountSettings

TOLERANCE = 1e-3  # 1 − the cosine of any component with itself an iteration earlier
LEAST_VARIANCE = 1e-6  # of the largest, below which whitening would blow up rounding errors


def train_ica(training: Training, settings: CountSettings) -> Fitted:
    return unmix(left_singular_vectors(training, settings), settings)


def unmix(left: Fitted, settings: CountSettings) -> Fitted:
    """Components with mean 0 and variance 1 over the words that have a vector.

    Each points the way of its longer tail, and the most skewed comes first. The vectors plus
    `facts["offset"]` are a linear map of the singular vectors.
    """
    singular = left.vectors[:]
    learnt = singular.any(axis=1)
    mixed = singular[learnt].astype(np.float64)
    mean = mixed.mean(axis=0)
    mixed -= mean
    model = FastICA(
        whiten=False, max_iter=settings.iterations, tol=TOLERANCE, random_state=settings.seed
    )
    with serial_libraries(), warnings.catch_warnings(record=True, action="always") as caught:
        variances, axes = np.linalg.eigh(mixed.T @ mixed / len(mixed))
        if variances[0] < LEAST_VARIANCE * variances[-1] or not variances[-1]:
            raise UserError(
                f"dim is {settings.dim}, but the {len(mixed):,} words with a vector vary in fewer "
                "dimensions than that, which ICA needs. Lower dim, or give more text."
            )
        whitening = axes / np.sqrt(variances) @ axes.T
        model.fit((mixed @ whitening).astype(np.float32))
        unmixing = whitening @ model.components_.T
        unmixed = mixed @ unmixing
        offset = mean @ unmixing
    skews = (unmixed * unmixed * unmixed).mean(axis=0)
    order, signs = np.argsort(-np.abs(skews), kind="stable"), np.where(skews < 0, -1, 1)
    vectors = np.zeros(singular.shape, dtype=np.float32)
    vectors[learnt] = (unmixed * signs)[:, order]
    converged = not any(issubclass(one.category, ConvergenceWarning) for one in caught)
    facts = outcome("ICA", int(model.n_iter_), converged=converged)
    return Fitted(vectors, {**left.facts, **facts, "offset": (offset * signs)[order].tolist()})
