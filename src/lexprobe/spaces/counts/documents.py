"""Documents as contexts, as in latent semantic analysis."""

from typing import Any, NamedTuple

import numpy as np
from numba import types

from lexprobe.corpus.store import Break, TokenStore
from lexprobe.kernels.jit import lean_kernel
from lexprobe.kernels.simd import instruction, prefetch
from lexprobe.runtime.arrays import Int32s, Ints
from lexprobe.spaces.counts.row import OCCURRENCES_AHEAD, Columns, Row, add
from lexprobe.study.contexts import Contexts


class Documents(NamedTuple):
    """For each 64 positions: how many documents end before them, and a bit for each end in them."""

    ends: Ints


def document_columns(store: TokenStore, contexts: Contexts) -> Columns:
    ends = np.empty((-(-len(store.ids) // 64), 2), dtype=np.int64)
    n_documents = _mark_ends(store.ids, int(Break[contexts.document.upper()]), ends)

    def labels() -> list[str]:
        return [f"{contexts.document} {number}" for number in range(1, n_documents + 1)]

    return Columns(n_documents, labels, Documents(ends))


@instruction(types.int64, types.int64)
def _count_bits(builder: Any, bits: Any) -> Any:
    return builder.ctpop(bits)


@lean_kernel
def _mark_ends(ids: Int32s, flag: int, ends: Ints) -> int:
    n_documents = 0
    for n in range(len(ends)):
        bits, entries = 0, ids[64 * n : 64 * n + 64]
        for bit in range(len(entries)):
            bits |= int(max(-entries[bit], 0) & flag > 0) << bit
        ends[n, 0], ends[n, 1] = n_documents, bits
        n_documents += _count_bits(bits)
    return n_documents


@lean_kernel
def add_documents(documents: Documents, positions: Ints, first: int, stop: int, row: Row) -> int:
    for occurrence in range(first, stop):
        ahead = positions[min(occurrence + OCCURRENCES_AHEAD, len(positions) - 1), 0]
        prefetch(documents.ends, 2 * (ahead >> 6))
        position = positions[occurrence, 0]
        n, earlier = np.uint64(position >> 6), ~(-1 << (position & 63))
        add(row, documents.ends[n, 0] + _count_bits(documents.ends[n, 1] & earlier), 1.0)
    return stop - first
