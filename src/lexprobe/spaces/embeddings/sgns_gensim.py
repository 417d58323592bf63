"""SGNS by gensim's Word2Vec, on the same tokens, vocabulary and boundaries as ours."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lexprobe.corpus.store import TokenStore
from lexprobe.runtime.arrays import Float32s
from lexprobe.runtime.errors import needing_extra
from lexprobe.runtime.progress import Progress
from lexprobe.runtime.threads import serial_libraries
from lexprobe.spaces.training import Training, check_not_diverged, only_where_learnt
from lexprobe.study.models import SgnsSettings

with needing_extra("gensim"):
    from gensim.models import Word2Vec
    from gensim.models.word2vec import MAX_WORDS_IN_BATCH


def train_with_gensim(training: Training, settings: SgnsSettings) -> Float32s:
    store = training.store
    model = Word2Vec(
        sg=1,
        vector_size=settings.dim,
        window=settings.window,
        negative=settings.negatives,
        sample=settings.subsample,
        alpha=settings.learning_rate,
        seed=settings.seed,
        min_count=0,
        workers=1,  # more would race, and no two runs would agree
    )
    counts = np.maximum(store.counts, 1).tolist()
    model.build_vocab_from_freq(dict(zip(store.words, counts, strict=True)))
    untrained = model.wv[store.words]
    passages = _Passages(store, Progress("SGNS by gensim", settings.epochs * len(store.ids)))
    with serial_libraries():
        model.train(passages, total_words=sum(counts), epochs=settings.epochs)
    vectors: Float32s = model.wv[store.words]
    check_not_diverged(vectors, "SGNS", settings.epochs - 1, settings.learning_rate)
    return only_where_learnt(vectors, (vectors != untrained).any(axis=1))


@dataclass(frozen=True)
class _Passages:
    """The words between boundaries. gensim drops the end of a long passage, so those are split."""

    store: TokenStore
    progress: Progress

    def __iter__(self) -> Iterator[list[str]]:
        words, stop = self.store.words, self.store.stop
        passage: list[str] = []
        for start in range(0, len(self.store.ids), MAX_WORDS_IN_BATCH):
            ids = self.store.ids[start : start + MAX_WORDS_IN_BATCH].tolist()
            for entry in ids:
                if 0 <= entry < len(words):
                    passage.append(words[entry])
                if (entry < 0 and -entry & stop) or len(passage) == MAX_WORDS_IN_BATCH:
                    yield passage
                    passage = []
            self.progress.advance(len(ids))
