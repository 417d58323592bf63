"""Vectors for new rows of counts, such as those of phrases, in a count model's finished space."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from lexprobe.corpus.store import TokenStore
from lexprobe.runtime.arrays import Float32s
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.scratch import scratch_folder
from lexprobe.runtime.threads import map_parts, serial_libraries
from lexprobe.spaces.counts.counting import count_part
from lexprobe.spaces.counts.weighted_matrix import weighted_and_transposed, weighting_of
from lexprobe.spaces.matrices import check_fits_dense
from lexprobe.spaces.reductions.nmf import best_factor
from lexprobe.spaces.reductions.random_indexing import projector
from lexprobe.spaces.space import Space
from lexprobe.spaces.sparse.products import times
from lexprobe.spaces.sparse.rows import SparseRows
from lexprobe.study.models import CountSettings

NOISE = 1e-12  # of the largest squared singular value; below it a direction is noise


def fold_in(
    store: TokenStore, space: Space, counts: Sequence[Path], new_rows: SparseRows, *, threads: int
) -> Float32s:
    """Raw counts, weighted as the space's own were and projected into it: (rows, space.dim).

    `counts` are the folders of the counts that the space was trained on; without them, the corpus
    is counted again. A row of which the weighting leaves nothing gets zeros.
    """
    settings = _settings_of(space, store)
    if settings.reduction == "random":
        project = projector(store, settings, new_rows.n_columns, threads)
        return np.concatenate([project(block) for block in new_rows.blocks])
    # Beside the counts, since the system's temporary folder is often small or held in memory.
    with scratch_folder(store.folder.parent) as scratch:
        if not counts:
            counts = [scratch / "counts"]
            count_part(store, settings.contexts(), counts[0], threads=threads)
        counted = SparseRows.open(counts)
        weighting = weighting_of(counted, settings)
        weighted = replace(new_rows, blocks=map_parts(weighting.weigh, new_rows.blocks, threads))
        if settings.reduction == "none":
            check_fits_dense(weighted.n_rows, space.dim)
            return np.asarray(weighted.to_scipy().toarray(), dtype=np.float32)
        _, transposed = weighted_and_transposed(counted, weighting, scratch, threads)
        if settings.reduction == "nmf":
            return best_factor(
                weighted, best_factor(transposed, space.vectors[:], threads), threads
            )
        offset = np.array(space.meta.get("fit", {}).get("offset", 0), dtype=np.float32)
        linear = space.vectors[:] + space.has_vector[:, None].astype(np.float32) * offset
        folded = times(weighted, projection(transposed, linear, threads), threads)
        return np.asarray(folded - weighted.has_cells[:, None] * offset)


def projection(transposed: SparseRows, vectors: Float32s, threads: int) -> Float32s:
    """The (columns, dim) matrix that takes rows of A to `vectors`, a linear map U M of A's SVD.

    With P = Aᵀ U M = V Σ M, that is P (PᵀP)⁻¹ MᵀM = V Σ⁻¹ M. So neither V nor M need be stored.
    """
    wide = vectors.astype(np.float64)
    lengths = np.sqrt(np.square(wide).sum(axis=0))
    units = wide / np.where(lengths > 0, lengths, 1)
    loadings = times(transposed, units.astype(np.float32), threads).astype(np.float64)
    with serial_libraries():
        inverse = np.linalg.pinv(loadings.T @ loadings, rcond=NOISE, hermitian=True)
        return np.asarray(loadings @ (inverse @ (units.T @ wide)), dtype=np.float32)


def _settings_of(space: Space, store: TokenStore) -> CountSettings:
    model = space.meta.get("model", {})
    if model.get("kind") != "count" or not (settings := CountSettings(**model)).folds_in:
        raise UserError(
            "New rows can be folded only into the space of a model of `kind: count`, whose "
            "reduction is not lda. Choose such a model."
        )
    if space.words != store.words:
        raise UserError(f"The space was not trained on {store.folder}: their words differ.")
    return settings
