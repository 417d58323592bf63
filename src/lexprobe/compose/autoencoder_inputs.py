"""What the autoencoder gets from a space and from a parsed corpus."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lexprobe.compose.trees import Tree, binary_tree
from lexprobe.corpus.store import Break, TokenStore
from lexprobe.runtime.arrays import Float32s, Int32s, Ints
from lexprobe.runtime.errors import UserError
from lexprobe.spaces.lengths import unit_length
from lexprobe.spaces.space import Space
from lexprobe.spaces.sparse.vectors import SparseVectors
from lexprobe.spaces.word_rows import UNKNOWN
from lexprobe.study.autoencoder import AutoencoderSettings

_IDS_AT_ONCE = 1 << 24


def with_vectors(
    trees: Sequence[Tree], space: Space, settings: AutoencoderSettings
) -> tuple[list[Tree], Float32s]:
    """From trees over the rows of a space to trees over their own words' vectors, of length 1."""
    rows = np.unique(np.concatenate([np.empty(0, np.int64), *(tree.words for tree in trees)]))
    renumbered = [replace(tree, words=rows.searchsorted(tree.words)) for tree in trees]
    narrow = (
        space.vectors[rows] if space.dim <= settings.max_dim else _sketch(space, rows, settings)
    )
    return renumbered, unit_length(narrow.astype(np.float64)).astype(np.float32)


def _sketch(space: Space, rows: Ints, settings: AutoencoderSettings) -> Float32s:
    """Each column is added to a random one of `max_dim` with a random sign.

    That keeps dot products on average, and is the same map whichever rows are asked for.
    """
    rng = np.random.default_rng(settings.seed)
    places, signs = rng.permutation(space.dim) % settings.max_dim, rng.choice([-1, 1], space.dim)
    vectors, sketch = space.vectors, np.empty((len(rows), settings.max_dim), np.float32)
    for at, row in enumerate(rows.tolist()):
        columns, values = (
            vectors.cells(row)
            if isinstance(vectors, SparseVectors)
            else (slice(None), vectors[row])
        )
        sketch[at] = np.bincount(places[columns], signs[columns] * values, settings.max_dim)
    return sketch


def corpus_trees(store: TokenStore, space: Space, settings: AutoencoderSettings) -> list[Tree]:
    """Trees over the space's rows, of a random sample of the sentences that are short enough."""
    if not (parses := store.annotation and store.annotation.parses):
        raise UserError(
            f"The corpus in {store.folder} has no dependency parse to train an autoencoder on. "
            "Give the autoencoder `train_on: task`."
        )
    rows = np.array([*(space.rows.get(word, UNKNOWN) for word in store.words), UNKNOWN])
    rows[~space.has_vector[rows]] = UNKNOWN
    trees = []
    for start, stop in _sample_sentences(store.ids, settings).tolist():
        ids = store.ids[start:stop]
        words = rows[np.where((ids >= 0) & (ids < len(store.words)), ids, -1)]
        heads = np.arange(len(ids)) + parses.heads[start:stop]
        trees.append(binary_tree(words.tolist(), heads.tolist()))
    return trees


def _sample_sentences(ids: Int32s, settings: AutoencoderSettings) -> Ints:
    """(n, 2): where each starts and stops. Those with the lowest random keys are kept."""
    rng = np.random.default_rng(settings.seed)
    kept, keys, last = np.empty((0, 2), np.int64), np.empty(0), np.array([-1])
    for first in range(0, len(ids), _IDS_AT_ONCE):
        breaks = first + np.flatnonzero(ids[first : first + _IDS_AT_ONCE] < 0)
        ends = np.append(last, breaks[-ids[breaks] & Break.SENTENCE > 0])
        spans, last = np.column_stack([ends[:-1] + 1, ends[1:]]), ends[-1:]
        lengths = spans[:, 1] - spans[:, 0]
        kept = np.concatenate([kept, spans[(lengths >= 2) & (lengths <= settings.max_words)]])
        keys = np.append(keys, rng.random(len(kept) - len(keys)))
        lowest = np.argsort(keys, kind="stable")[: settings.sentences]
        kept, keys = kept[lowest], keys[lowest]
    return kept
