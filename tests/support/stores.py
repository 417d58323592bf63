"""Token stores made straight from ids, for testing the trainers apart from the readers."""

import hashlib
from pathlib import Path

import numpy as np

from lexprobe.corpus.store import Break, TokenStore
from lexprobe.spaces.sparse.rows import SparseRows

SENTENCE = -int(Break.SENTENCE)
PARAGRAPH = -int(Break.SENTENCE | Break.LINE | Break.PARAGRAPH)


def store_of(ids, n_words, boundary="paragraph"):
    ids = np.append(ids, -15).astype(np.int32)
    ids.flags.writeable = False
    counts = np.bincount(ids[(ids >= 0) & (ids < n_words)], minlength=n_words)
    meta = {
        "boundary": boundary,
        "normalising": None,
        "n_tokens": int((ids >= 0).sum()),
        "digest": hashlib.sha256(ids).hexdigest(),
    }
    return TokenStore(Path(), ids, [f"w{n}" for n in range(n_words)], counts, meta)


def zipf_store(n_tokens, n_words, seed=0, boundary="paragraph"):
    """With rare words, sentence ends and paragraph ends strewn in."""
    rng = np.random.default_rng(seed)
    chances = 1 / np.arange(1, n_words + 11)
    ids = rng.choice(len(chances), n_tokens, p=chances / chances.sum())
    ids[rng.random(n_tokens) < 0.05] = SENTENCE
    ids[rng.random(n_tokens) < 0.02] = PARAGRAPH
    return store_of(ids, n_words, boundary)


def topic_store(n_paragraphs, n_topics, words_per_topic, seed=0):
    """Word w belongs to topic w % n_topics, and most of a paragraph comes from one topic."""
    rng = np.random.default_rng(seed)
    shape = n_paragraphs, 30
    topics = np.where(
        rng.random(shape) < 0.7,
        rng.integers(n_topics, size=(n_paragraphs, 1)),
        rng.integers(n_topics, size=shape),
    )
    ids = rng.integers(words_per_topic, size=shape) * n_topics + topics
    ids[:, -1] = PARAGRAPH
    return store_of(ids.ravel(), n_topics * words_per_topic)


def passages(store):
    """The vocabulary's words between the breaks that stop a window."""
    found = [[]]
    for entry in store.ids.tolist():
        if entry < 0 and -entry & store.stop:
            found.append([])
        elif 0 <= entry < len(store.words):
            found[-1].append(entry)
    return found


def slow_counts(store, size, weight):
    counts = np.zeros((len(store.words),) * 2)
    for passage in passages(store):
        for i, word in enumerate(passage):
            for j in range(max(0, i - size), min(len(passage), i + size + 1)):
                if i != j:
                    counts[word, passage[j]] += 1 / abs(i - j) if weight == "harmonic" else 1
    return counts


def both_ways(matrix):
    """A dense or SciPy matrix and its transpose, as the reductions take them."""
    return SparseRows.from_scipy(matrix), SparseRows.from_scipy(matrix.T)
