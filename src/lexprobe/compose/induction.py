"""Vectors for new rows of counts in a space that has no fold-in, after Khodak et al. (2018).

A linear map is fitted from the mean vector of each word's contexts to the word's own vector. The
same map then serves anything else that has contexts.
"""

import numpy as np

from lexprobe.compose.mixtures import frequency_weights
from lexprobe.corpus.store import TokenStore
from lexprobe.runtime.arrays import Float32s, Floats
from lexprobe.runtime.threads import serial_libraries
from lexprobe.spaces.counts.counting import count_rows
from lexprobe.spaces.space import Space
from lexprobe.spaces.sparse.products import times
from lexprobe.spaces.sparse.rows import SparseRows
from lexprobe.study.contexts import Contexts

CONTEXTS = Contexts(size=5)
_MOST_WORDS, _COMMONEST = 20_000, 0.01
_PENALTY = 1e-3  # of the mean variance


def induce(store: TokenStore, space: Space, new_rows: SparseRows, *, threads: int) -> Float32s:
    """`new_rows` are counts of `CONTEXTS`. A row without any gets zeros."""
    weights = frequency_weights(store.counts / store.counts.sum()) * space.has_vector
    summands = np.column_stack([space.vectors[:] * weights[:, None], weights]).astype(np.float32)

    def means(rows: SparseRows) -> Floats:
        sums = times(rows, summands, threads).astype(np.float64)
        with np.errstate(invalid="ignore"):
            return sums[:, :-1] / sums[:, -1:]

    # The commonest words would be most of the counting, and are the least like phrases.
    first = int(_COMMONEST * min(len(store.words), _MOST_WORDS))
    stop = min(len(store.words), first + _MOST_WORDS)
    counted = count_rows(store, CONTEXTS, first, stop, threads)
    blocks = [block._replace(first_row=block.first_row - first) for block in counted]
    of_words = means(SparseRows(blocks, new_rows.n_columns))
    known = ~np.isnan(of_words[:, 0]) & space.has_vector[first:stop]
    inputs, targets = of_words[known], space.vectors[first:stop][known].astype(np.float64)
    trust = np.log1p(store.counts[first:stop][known])
    centre, offset = (np.average(side, axis=0, weights=trust) for side in (inputs, targets))
    with serial_libraries():
        weighted = (inputs - centre).T * trust
        gram = weighted @ (inputs - centre)
        gram += _PENALTY * np.trace(gram) / len(gram) * np.eye(len(gram))
        mapping = np.linalg.lstsq(gram, weighted @ (targets - offset))[0]
        induced = (means(new_rows) - centre) @ mapping + offset
    return np.asarray(np.nan_to_num(induced), np.float32)
