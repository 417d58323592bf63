"""The autoencoder, and the benchmarks of sentences."""

import numpy as np

from benchmarks.corpora import parsed_store
from benchmarks.peers.tree_autoencoder import tree_gradient
from lexprobe.compose.sentences.autoencoder import Autoencoder, loss_and_gradient
from lexprobe.compose.sentences.training import corpus_trees, train_autoencoder, with_vectors
from lexprobe.compose.sentences.trees import Forest
from lexprobe.spaces.space import Space
from lexprobe.study.autoencoder import AutoencoderSettings
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.tasks.benchmarks.kind import Trial
from lexprobe.tasks.reading import read_items
from lexprobe.tasks.sentences.autoencoder import score_autoencoder
from lexprobe.tasks.sentences.kinds import score
from lexprobe.tasks.sentences.pairs import Pairs

DIM, TOKENS = 100, 40_000


def _space(words):
    """The time does not depend on what the vectors hold."""
    return Space(words, np.random.default_rng(0).normal(size=(len(words), DIM)).astype(np.float32))


def trees(folder, scale):
    store = parsed_store(folder, TOKENS * scale)
    settings = AutoencoderSettings(sentences=1000 * scale)
    space = _space(store.words)
    return f"{settings.sentences:,} sentences", lambda: corpus_trees(store, space, settings)


def training(folder, scale):
    store = parsed_store(folder, TOKENS * scale)
    settings, space = AutoencoderSettings(sentences=1000 * scale, epochs=1), _space(store.words)
    drawn, vectors = with_vectors(corpus_trees(store, space, settings), space, settings)
    drawn = [tree for tree in drawn if len(tree.words) > 1]
    model = Autoencoder.initial(DIM, np.random.default_rng(0))

    def peer(some=drawn):
        return sum(tree_gradient(model, tree, vectors) for tree in some)

    ours = loss_and_gradient(model, Forest.of(drawn[:20]), vectors)[1]
    np.testing.assert_allclose(peer(drawn[:20]), ours, atol=1e-4 * np.abs(ours).max())
    return (
        f"{settings.sentences:,} sentences",
        lambda: train_autoencoder(drawn, vectors, settings),
        {"NumPy": peer},
    )


def _pairs(folder, n_pairs):
    """Sentences of 20 random words. Half of a paraphrase's words are the first sentence's."""
    rng, words = np.random.default_rng(0), [f"w{n}" for n in range(5000)]
    for name in ("train", "test"):
        lines = ["sentence1\tsentence2\tlabel\n"]
        for label in rng.integers(2, size=n_pairs // 2):
            drawn = [words[at] for at in rng.integers(len(words), size=40)]
            second = drawn[10:30] if label else drawn[20:]
            lines.append(f"{' '.join(drawn[:20])}\t{' '.join(second)}\t{label}\n")
        (folder / f"{name}.tsv").write_text("".join(lines))
    files = {"path": folder / "test.tsv", "train": folder / "train.tsv"}
    return BenchmarkSettings(kind="paraphrase", **files), _space(words)


def mixtures(folder, scale):
    settings, space = _pairs(folder, 1000 * scale)
    return f"{1000 * scale:,} pairs", lambda: score(Trial(read_items(settings), space, settings))


def pooling(folder, scale):
    settings, space = _pairs(folder, 1000 * scale)
    items, rng = read_items(settings), np.random.default_rng(0)
    parsed = {
        text: (words, rng.integers(np.arange(1, 21), 21).tolist())
        for text, words in items.extra["words"].items()
    }
    model, pairs = Autoencoder.initial(DIM, rng), Pairs(Trial(items, space, settings))
    return f"{1000 * scale:,} pairs", lambda: score_autoencoder(
        pairs, "", AutoencoderSettings(), parsed, model
    )


METHOD = """Trees come from parsed Wikipedia, and paraphrases are of 20 random words. Vectors have
100 dimensions. NumPy is `benchmarks/peers/tree_autoencoder.py`, which goes node by node. It only
sums the gradients, which are checked to be ours, and takes no steps."""
STAGES = {
    "Draw binary trees from a parsed corpus": trees,
    "Train the autoencoder for one epoch": training,
    "Read paraphrases, and score mixtures and baselines": mixtures,
    "Encode, pool and classify paraphrases": pooling,
}
