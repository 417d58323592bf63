"""Pairs of sentences by the autoencoder: the pooled distances between all their nodes."""

from collections.abc import Mapping, Sequence

import numpy as np

from lexprobe.compose.sentences.autoencoder import Autoencoder, Reals, distances, encode, min_pool
from lexprobe.compose.sentences.training import train_autoencoder, with_vectors
from lexprobe.compose.sentences.trees import Forest, Tree, binary_tree
from lexprobe.runtime.arrays import Float32s, Ints
from lexprobe.runtime.threads import map_parts, serial_libraries
from lexprobe.spaces.words.lookup import UNKNOWN
from lexprobe.study.autoencoder import AutoencoderSettings
from lexprobe.tasks.benchmarks.outcomes import ByMethod
from lexprobe.tasks.sentences.learner import Features
from lexprobe.tasks.sentences.pairs import FEWEST_TO_TRAIN, Pairs

Parsed = Mapping[str, tuple[Sequence[str], Sequence[int]]]
"""Each sentence's words, and the place of each word's head."""

_Leaves = list[tuple[int, str]]
"""A sentence's unknown words, each with the number of its tree's words that come before it."""

_PAIRS_PER_PART = 128


def score_autoencoder(
    pairs: Pairs,
    name: str,
    settings: AutoencoderSettings,
    parsed: Parsed,
    trained: Autoencoder | None,
) -> ByMethod:
    """Without a `trained` model, one is trained on the sentences of the training pairs."""

    def tree(words: Sequence[str], heads: Sequence[int]) -> Tree:
        return binary_tree([pairs.rows_for(word)[-1] for word in words], heads)

    over_rows = [tree(*parsed[text]) for text in pairs.texts]
    trees, vectors = with_vectors(over_rows, pairs.space, settings)
    unknown = [_unknown_leaves(pairs, parsed[text][0]) for text in pairs.texts]

    def model(train: Ints) -> tuple[Features, Features]:
        if len(train) < FEWEST_TO_TRAIN:  # the space covers too little for a classifier anyway
            return (Features.of(np.full(len(pairs), np.nan)),) * 2
        own = [trees[text] for text in np.union1d(pairs.first[train], pairs.second[train])]
        threads = pairs.trial.threads
        network = trained or train_autoencoder(own, vectors, settings, threads=threads)[0]
        return _features(pairs, network, trees, unknown, vectors, settings.pool)

    return pairs.score(name, model, is_fitted=trained is None)


def _unknown_leaves(pairs: Pairs, words: Sequence[str]) -> _Leaves:
    leaves, n_known = [], 0
    for word in words:
        leaves += [(n_known, piece) for piece in pairs.unknown_in(word)]
        n_known += pairs.rows_for(word)[-1] != UNKNOWN
    return leaves


def _with_leaves(nodes: Reals, leaves: _Leaves, axes: list[str]) -> Reals:
    """The nodes with the unknown words in their places, each on the further axis of its name."""
    words = np.zeros((len(leaves), nodes.shape[1] + len(axes)), nodes.dtype)
    words[range(len(leaves)), [nodes.shape[1] + axes.index(word) for _, word in leaves]] = 1
    wide = np.hstack([nodes, np.zeros((len(nodes), len(axes)), nodes.dtype)])
    return np.insert(wide, [place for place, _ in leaves], words, axis=0)


def _features(
    pairs: Pairs,
    model: Autoencoder,
    trees: list[Tree],
    unknown: list[_Leaves],
    vectors: Float32s,
    size: int,
) -> tuple[Features, Features]:
    pooled = np.full((len(pairs), size, size), np.nan)
    means = np.full(len(pairs), np.nan)
    roots = np.full((2, len(pairs), model.dim), np.nan)

    def work(start: int) -> None:
        block = slice(start, start + _PAIRS_PER_PART)
        forest = Forest.of([trees[text] for text in (*pairs.first[block], *pairs.second[block])])
        nodes, half = encode(model, forest, vectors), len(forest.nodes) // 2
        for at, own in enumerate(zip(forest.nodes[:half], forest.nodes[half:], strict=True), start):
            if all(map(len, own)):
                first, second = nodes[own[0]], nodes[own[1]]
                roots[:, at] = first[-1], second[-1]
                leaves = unknown[pairs.first[at]], unknown[pairs.second[at]]
                if axes := sorted({word for side in leaves for _, word in side}):
                    first = _with_leaves(first, leaves[0], axes)
                    second = _with_leaves(second, leaves[1], axes)
                matrix = distances(first, second)
                pooled[at], means[at] = min_pool(matrix, size), matrix.mean()

    with serial_libraries():
        map_parts(work, range(0, len(pairs), _PAIRS_PER_PART), pairs.trial.threads)
    if pairs.is_directed:
        cells = pooled.reshape(len(pairs), -1)
    else:  # the order of the two sentences must not matter
        cells = (pooled + pooled.mT)[:, *np.triu_indices(size)] / 2
    cosines = pairs.with_unknown_words(np.vecdot(*roots), pairs.n_known, np.arange(len(pairs)))
    own = Features(np.column_stack([cosines, means]), cells)
    return own, Features.contrasts(*roots)
