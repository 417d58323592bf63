"""The reductions of a count model, and the uses of a sparse space."""

import warnings
from functools import cache, partial

import numpy as np

from benchmarks.corpora import plain_store, trained_space
from lexprobe.data.ratings import Ratings
from lexprobe.probe.align import shared_words
from lexprobe.probe.predictions import cross_validate
from lexprobe.spaces.counting import count_part
from lexprobe.spaces.fold_in import fold_in
from lexprobe.spaces.similarity import similarity_matrix
from lexprobe.spaces.sparse_rows import SparseRows
from lexprobe.spaces.train import train_space
from lexprobe.study.learners import RidgeSettings
from lexprobe.study.models import CountSettings

TOKENS, WINDOW, DIM = 50_000, 5, 50


@cache
def counts_of(folder, n_tokens):
    out = folder / f"window-counts-{n_tokens}"
    contexts = CountSettings(window=WINDOW).contexts()
    count_part(plain_store(folder, n_tokens), contexts, out, threads=1)
    return out


def matrix_of(folder, n_tokens, **settings):
    from scipy.sparse import csr_matrix

    rows = trained_space(folder, n_tokens, reduction="none", **settings).vectors
    return csr_matrix((rows.values, rows.columns, rows.starts), shape=rows.shape, copy=True)


def training(folder, scale, **settings):
    n_tokens, model = TOKENS * scale, CountSettings(window=WINDOW, **settings)
    store, counts = plain_store(folder, n_tokens), [counts_of(folder, n_tokens)]
    work = partial(train_space, store, model, folder / "reduced", counts=counts, threads=1)
    return f"{n_tokens:,} tokens, {SparseRows.open(counts).n_cells:,} cells", work


def nmf(folder, scale):
    from sklearn.decomposition import NMF

    matrix = matrix_of(folder, TOKENS * scale)

    def peer():
        with warnings.catch_warnings(action="ignore"):
            NMF(DIM, random_state=1).fit_transform(matrix)

    return *training(folder, scale, reduction="nmf", dim=DIM), {"scikit-learn": peer}


def lda(folder, scale):
    from sklearn.decomposition import LatentDirichletAllocation

    ours = training(folder, scale, reduction="lda", weighting="raw", dim=DIM)
    if scale > 1:  # the peer would take minutes
        return ours
    peer = LatentDirichletAllocation(
        DIM, doc_topic_prior=0.1, topic_word_prior=0.01, random_state=1
    )
    return *ours, {"scikit-learn": partial(peer.fit, matrix_of(folder, TOKENS, weighting="raw"))}


def folding_in(folder, scale):
    n_tokens = TOKENS * scale
    store, counts = plain_store(folder, n_tokens), [counts_of(folder, n_tokens)]
    space, rows = trained_space(folder, n_tokens), SparseRows.open(counts)
    return f"{rows.n_cells:,} cells", partial(fold_in, store, space, counts, rows, threads=1)


def searching(folder, scale, measure):
    space = trained_space(folder, TOKENS * scale, reduction="none")
    queries, every = range(100, 200), range(len(space.words))
    work = partial(similarity_matrix, space, queries, every, measure)
    return f"{len(space.vectors.values):,} cells", work


def probing(folder, scale):
    space, n_words = trained_space(folder, TOKENS * 10, reduction="none"), 100 * scale
    values = np.random.default_rng(0).normal(size=(n_words, 10))
    ratings = Ratings(space.words[100 : 100 + n_words], list("abcdefghij"), values)

    def work():
        problem = shared_words(ratings, {"space": space}).problem("space", space)
        cross_validate(problem, RidgeSettings(), threads=1)

    return f"{n_words:,} words", work


STAGES = {
    "A sparse space, from counts": partial(training, reduction="none"),
    "Random indexing, from tokens": partial(training, reduction="random"),
    "NMF": nmf,
    "SVD and ICA": partial(training, reduction="ica", dim=DIM),
    "LDA": lda,
    "Fold-in": folding_in,
    "100 words against a sparse space, by cosine": partial(searching, measure="cosine"),
    "100 words against a sparse space, by KL": partial(searching, measure="kl"),
    "Ridge on a sparse space": probing,
}
