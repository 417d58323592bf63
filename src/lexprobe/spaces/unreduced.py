"""`reduction: none`: the weighted matrix itself is the space."""

import numpy as np

from lexprobe.runtime.threads import stream_parts
from lexprobe.spaces.counting import columns_of
from lexprobe.spaces.job import Fitted, Job
from lexprobe.spaces.sparse_rows import mapped
from lexprobe.spaces.sparse_vectors import SparseVectors
from lexprobe.spaces.weighted_matrix import nothing_weighted, weighting_of
from lexprobe.study.models import CountSettings


def train_unreduced(job: Job, settings: CountSettings) -> Fitted:
    """The cells pass through files, so the matrix need not fit in memory."""
    counts = job.counted()
    weighting = weighting_of(counts, settings)
    lengths = [np.zeros(1, dtype=np.int64)]
    columns, values = job.scratch / "columns", job.scratch / "values"
    with columns.open("wb") as column_file, values.open("wb") as value_file:
        for block in stream_parts(weighting.weigh, counts.blocks, job.threads):
            kept = np.flatnonzero(block.values)
            lengths.append(np.diff(np.searchsorted(kept, block.starts)))
            column_file.write(block.columns[kept].data)
            value_file.write(block.values[kept].data)
    starts = np.cumsum(np.concatenate(lengths))
    if not starts[-1]:
        raise nothing_weighted(settings)
    labels = columns_of(job.store, settings.contexts()).labels()
    vectors = SparseVectors(starts, mapped(columns, np.int32), mapped(values, np.float32), labels)
    return Fitted(vectors, {"n_cells": int(starts[-1])})
