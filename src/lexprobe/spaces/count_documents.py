"""Documents as contexts, as in latent semantic analysis."""

from typing import NamedTuple

import numpy as np

from lexprobe.corpus.store import Break, TokenStore
from lexprobe.runtime.arrays import Ints
from lexprobe.runtime.jit import lean_kernel
from lexprobe.spaces.count_row import Columns, Row, add
from lexprobe.study.contexts import Contexts

TOKENS_PER_CHUNK = 1 << 22
_STRIDE = 64


class Documents(NamedTuple):
    """Document d ends at `ends[d]`, and position `_STRIDE * n` is in document `signposts[n]`."""

    ends: Ints
    signposts: Ints


def document_columns(store: TokenStore, contexts: Contexts) -> Columns:
    flag = int(Break[contexts.document.upper()])

    def ends_from(start: int) -> Ints:
        breaks = start + np.flatnonzero(store.ids[start : start + TOKENS_PER_CHUNK] < 0)
        ends: Ints = breaks[-store.ids[breaks] & flag > 0]
        return ends

    ends = np.concatenate([*map(ends_from, range(0, len(store.ids), TOKENS_PER_CHUNK))])
    signposts = np.searchsorted(ends, np.arange(0, len(store.ids), _STRIDE))

    def labels() -> list[str]:
        return [f"{contexts.document} {number}" for number in range(1, len(ends) + 1)]

    return Columns(len(ends), labels, Documents(ends, signposts))


@lean_kernel
def add_documents(documents: Documents, positions: Ints, first: int, stop: int, row: Row) -> int:
    for position in positions[first:stop, 0]:
        document = documents.signposts[position // _STRIDE]
        while documents.ends[document] < position:
            document += 1
        add(row, document, 1.0)
    return stop - first
