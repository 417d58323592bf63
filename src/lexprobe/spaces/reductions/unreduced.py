"""`reduction: none`: the weighted matrix itself is the space."""

from lexprobe.spaces.counts.counting import columns_of
from lexprobe.spaces.counts.weighted_matrix import nothing_weighted, weighting_of, write_weighted
from lexprobe.spaces.sparse.rows import read_whole
from lexprobe.spaces.sparse.vectors import SparseVectors
from lexprobe.spaces.training import Fitted, Job
from lexprobe.study.models import CountSettings


def train_unreduced(job: Job, settings: CountSettings) -> Fitted:
    """The cells pass through files, so the matrix need not fit in memory."""
    counts = job.counted()
    weighting, folder = weighting_of(counts, settings), job.scratch / "weighted"
    write_weighted(counts, weighting.weigh, folder, job.threads)
    _, starts, columns, values = read_whole(folder)
    if not len(values):
        raise nothing_weighted(settings)
    labels = columns_of(job.store, settings.contexts()).labels()
    return Fitted(SparseVectors(starts, columns, values, labels), {"n_cells": len(values)})
