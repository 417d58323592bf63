"""Fitting the autoencoder by Adam, and the trees and word vectors that it is fitted to."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import batched
from pathlib import Path

import numpy as np

from lexprobe.compose.sentences.autoencoder import Autoencoder, Reals, loss_and_gradient
from lexprobe.compose.sentences.trees import Forest, Tree, binary_tree
from lexprobe.corpus.store import Break, TokenStore
from lexprobe.runtime.arrays import Float32s, Int32s, Ints
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.progress import log
from lexprobe.runtime.threads import map_parts, serial_libraries
from lexprobe.spaces.matrices import unit_length
from lexprobe.spaces.space import Space
from lexprobe.spaces.words.lookup import UNKNOWN
from lexprobe.study.autoencoder import AutoencoderSettings

TREES_PER_PART, PARTS_PER_STEP = 32, 4
_MEAN_DECAY, _SQUARE_DECAY, _EPSILON = 0.9, 0.999, 1e-8

_IDS_AT_ONCE = 1 << 24


def train_on_corpus(
    space: Path, store: Path, settings: AutoencoderSettings, out: Path, threads: int
) -> None:
    """Save an autoencoder that was trained on the sentences of the space's parsed corpus."""
    opened = Space.load(space)
    trees = corpus_trees(TokenStore.open(store), opened, settings)
    model, losses = train_autoencoder(
        *with_vectors(trees, opened, settings), settings, threads=threads
    )
    by_epoch = ", ".join(f"{loss:.3f}" for loss in losses) or "none"
    log.info("Autoencoder on %d sentences; unfolding error by epoch: %s", len(trees), by_epoch)
    model.save(out)


def train_autoencoder(
    trees: Sequence[Tree], vectors: Float32s, settings: AutoencoderSettings, *, threads: int = 1
) -> tuple[Autoencoder, list[float]]:
    """The model, and each epoch's mean squared distance between a word and its unfolded copy.

    The trees' words are rows of `vectors`, which have length 1 and stay as they are.
    """
    rng = np.random.default_rng(settings.seed)
    model = Autoencoder.initial(vectors.shape[1], rng)
    usable = [tree for tree in trees if 2 <= len(tree.words) <= settings.max_words]
    drawn = [usable[at] for at in rng.permutation(len(usable))[: settings.sentences]]
    if not drawn:
        raise UserError(
            f"The autoencoder has no sentence to train on with 2 to {settings.max_words} words "
            "that have vectors. Raise `max_words`, or check `train_on` and the space's language."
        )
    parts = [Forest.of(some) for some in batched(drawn, TREES_PER_PART, strict=False)]
    starts = range(0, len(parts), PARTS_PER_STEP)
    adam = _Adam(model.parameters, settings.learning_rate, settings.epochs * len(starts))

    def work(part: int) -> tuple[float, Reals, int]:
        return loss_and_gradient(model, parts[part], vectors)

    history = []
    with serial_libraries():
        for _ in range(settings.epochs):
            order, loss, n_unfolded = rng.permutation(len(parts)).tolist(), 0.0, 0
            for start in starts:
                done = map_parts(work, order[start : start + PARTS_PER_STEP], threads)
                losses, gradients, counts = zip(*done, strict=True)
                gradient = np.sum(gradients, axis=0) / sum(counts)
                gradient[: len(model.weights)] += settings.weight_decay * model.weights
                adam.step(gradient)
                loss, n_unfolded = loss + sum(losses), n_unfolded + sum(counts)
            history.append(loss / n_unfolded)
    return model, history


class _Adam:
    """Changes `parameters` in place, with a step size that falls to zero over `n_steps`."""

    def __init__(self, parameters: Reals, rate: float, n_steps: int) -> None:
        self.parameters, self.rate, self.n_steps = parameters, rate, n_steps
        self.mean, self.square = np.zeros_like(parameters), np.zeros_like(parameters)
        self.done = 0

    def step(self, gradient: Reals) -> None:
        rate = self.rate * (1 - self.done / self.n_steps)
        self.done += 1
        self.mean += (1 - _MEAN_DECAY) * (gradient - self.mean)
        self.square += (1 - _SQUARE_DECAY) * (gradient**2 - self.square)
        spread = np.sqrt(self.square / (1 - _SQUARE_DECAY**self.done)) + _EPSILON
        self.parameters -= rate / (1 - _MEAN_DECAY**self.done) * self.mean / spread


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
    sketch = np.empty((len(rows), settings.max_dim), np.float32)
    for at, row in enumerate(rows.tolist()):
        columns, values = space.matrix.cells(row)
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
