"""Count a corpus's phrases with their contexts, and place them in a space."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lexprobe.compose.mixtures import frequency_weights
from lexprobe.compose.phrases.observed import Examples, Observed
from lexprobe.compose.phrases.occurrences import find_phrases
from lexprobe.compose.phrases.phrase_types import TYPES
from lexprobe.corpus.store import TokenStore
from lexprobe.runtime.arrays import Float32s, Floats
from lexprobe.runtime.progress import log
from lexprobe.runtime.threads import serial_libraries
from lexprobe.spaces.counts.counting import count_occurrences, count_rows
from lexprobe.spaces.fold_in import fold_in
from lexprobe.spaces.space import Space
from lexprobe.spaces.sparse.products import times
from lexprobe.spaces.sparse.rows import SparseRows
from lexprobe.study.composition import MAX_PHRASES, FittedSettings
from lexprobe.study.contexts import Contexts
from lexprobe.study.load import validate
from lexprobe.study.models import CountSettings, ModelSettings

_WIDEST = max(one.n_words for one in TYPES.values())

CONTEXTS = Contexts(size=5)
_MOST_WORDS, _COMMONEST = 20_000, 0.01
_PENALTY = 1e-3  # of the mean variance


def observe_phrases(
    store: TokenStore,
    space: Space,
    least: FittedSettings,
    *,
    counts: Sequence[Path] = (),
    threads: int,
) -> Observed:
    """The vector of each phrase seen as often as `least` asks, in a space trained on `store`.

    `counts` are the folders of the counts that the space was trained on, if they are at hand.
    """
    found, rows, positions = {}, [], []
    n_rows = 0
    for name, phrase_type in TYPES.items():
        seen = find_phrases(store, phrase_type)
        min_count = phrase_type.min_count(least)
        n_kept = min(MAX_PHRASES, int(np.count_nonzero(seen.counts >= min_count)))
        found[name] = seen.words[:n_kept], seen.counts[:n_kept], slice(n_rows, n_rows + n_kept)
        own = seen.phrases < n_kept
        rows.append(n_rows + seen.phrases[own])
        padding = (0, 0), (0, _WIDEST - phrase_type.n_words)
        positions.append(np.pad(seen.positions[own], padding, mode="edge"))
        n_rows += n_kept
        log.info("%s: %s phrases are seen %d times or more", name, f"{n_kept:,}", min_count)

    vectors = np.empty((0, space.dim), np.float32)
    if n_rows:
        model: ModelSettings = validate(ModelSettings, space.meta.get("model"), "The space's model")
        folds_in = isinstance(model, CountSettings) and model.folds_in
        contexts = (model.contexts() if folds_in else None) or CONTEXTS
        counted = count_occurrences(
            store, contexts, np.concatenate(rows), np.vstack(positions), n_rows, threads=threads
        )
        if folds_in:
            vectors = fold_in(store, space, counts, counted, threads=threads)
        else:
            vectors = induce(store, space, counted, threads=threads)

    observed = {}
    for name, (words, frequencies, own_rows) in found.items():
        usable = vectors[own_rows].any(axis=1) & space.has_vector[words].all(axis=1)
        observed[name] = Examples(words, frequencies, vectors[own_rows]).take(
            np.flatnonzero(usable)
        )
    return observed


def induce(store: TokenStore, space: Space, new_rows: SparseRows, *, threads: int) -> Float32s:
    """Vectors for counts of `CONTEXTS` in a space that has no fold-in, after Khodak et al. (2018).

    A linear map is fitted from the mean vector of each word's contexts to the word's own vector.
    The same map then serves anything else that has contexts. A row without any gets zeros.
    """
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
    of_contexts, targets = of_words[known], space.vectors[first:stop][known].astype(np.float64)
    trust = np.log1p(store.counts[first:stop][known])
    centre, offset = (np.average(side, axis=0, weights=trust) for side in (of_contexts, targets))
    with serial_libraries():
        weighted = (of_contexts - centre).T * trust
        gram = weighted @ (of_contexts - centre)
        gram += _PENALTY * np.trace(gram) / len(gram) * np.eye(len(gram))
        mapping = np.linalg.lstsq(gram, weighted @ (targets - offset))[0]
        induced = (means(new_rows) - centre) @ mapping + offset
    return np.asarray(np.nan_to_num(induced), np.float32)
