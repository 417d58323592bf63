"""The weighted matrix that a reduction starts from, and what can be wrong with it."""

from lexprobe.runtime.errors import UserError
from lexprobe.spaces.job import Job
from lexprobe.spaces.sparse import SparseRows
from lexprobe.spaces.weighting import Weighting, fit_weighting, weighted_and_transposed
from lexprobe.study.models import CountSettings


def weighting_of(counts: SparseRows, settings: CountSettings) -> Weighting:
    return fit_weighting(settings, settings.contexts(), counts.blocks, counts.n_columns)


def weighted_pair(job: Job, settings: CountSettings) -> tuple[SparseRows, SparseRows]:
    """The matrix and its transpose, in the job's scratch folder."""
    counts = job.counted()
    check_columns(counts.n_columns, settings)
    weighting = weighting_of(counts, settings)
    matrix, transposed = weighted_and_transposed(counts, weighting, job.scratch, job.threads)
    if not matrix.n_cells:
        raise nothing_weighted(settings)
    if settings.context != "window":  # whose columns are the words, with or without a cell
        check_columns(int(transposed.has_cells.sum()), settings)
    return matrix, transposed


def check_columns(n_columns: int, settings: CountSettings) -> None:
    if n_columns < settings.dim:
        remedy = {
            "documents": "choose a smaller unit as `document`",
            "linked": "lower min_context_count",
        }.get(settings.context, "give more text")
        raise UserError(
            f"dim is {settings.dim}, but the matrix of `context: {settings.context}` has only "
            f"{n_columns:,} {'column' if n_columns == 1 else 'columns'}. Lower dim, or {remedy}."
        )


def nothing_weighted(settings: CountSettings) -> UserError:
    remedy = f"Lower shift from {settings.shift:g}" if settings.shift > 1 else "Give more text"
    return UserError(
        f"With `context: {settings.context}` and `weighting: {settings.weighting}`, every cell of "
        f"the matrix is zero. {remedy}, or choose other settings."
    )
