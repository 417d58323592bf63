"""Count a corpus's phrases with their contexts, and place them in a space."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lexprobe.compose.induction import CONTEXTS, induce
from lexprobe.compose.observed import Examples, Observed
from lexprobe.compose.occurrences import find_phrases
from lexprobe.compose.phrase_types import TYPES
from lexprobe.corpus.store import TokenStore
from lexprobe.runtime.progress import log
from lexprobe.spaces.counts.counting import count_occurrences
from lexprobe.spaces.fold_in import fold_in
from lexprobe.spaces.space import Space
from lexprobe.study.composition import MAX_PHRASES, FittedSettings
from lexprobe.study.load import validate
from lexprobe.study.models import CountSettings, ModelSettings

_WIDEST = max(one.n_words for one in TYPES.values())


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
