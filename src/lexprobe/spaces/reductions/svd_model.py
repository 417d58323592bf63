"""`reduction: svd`: the leading singular vectors of the weighted matrix."""

import numpy as np

from lexprobe.spaces.counts.weighted_matrix import weighted_pair
from lexprobe.spaces.reductions.svd import truncated_svd
from lexprobe.spaces.training import Fitted, Job, only_where_learnt
from lexprobe.study.models import CountSettings


def train_svd(job: Job, settings: CountSettings) -> Fitted:
    return scale_by_values(left_singular_vectors(job, settings), settings)


def left_singular_vectors(job: Job, settings: CountSettings) -> Fitted:
    matrix, transposed = weighted_pair(job, settings)
    steep = settings.weighting != "ppmi"
    vectors, values = truncated_svd(
        matrix, transposed, settings.dim, settings.seed, job.threads, steep=steep
    )
    vectors = only_where_learnt(vectors, matrix.has_cells)
    return Fitted(vectors, {"singular_values": values.tolist()})


def scale_by_values(left: Fitted, settings: CountSettings) -> Fitted:
    scales = np.array(left.facts["singular_values"]) ** settings.exponent
    return Fitted(left.vectors[:] * scales.astype(np.float32), left.facts)
