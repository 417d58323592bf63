"""The reductions of a count model, and the uses of a sparse space."""

import warnings
from functools import partial

import numpy as np
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.exceptions import ConvergenceWarning

from benchmarks.corpora import counts_folder, plain_store, trained_space
from lexprobe.data.ratings import Ratings
from lexprobe.learners.learner import cross_validate
from lexprobe.spaces.fold_in import fold_in
from lexprobe.spaces.reductions.convergence import ROUND
from lexprobe.spaces.similarity import similarity_matrix
from lexprobe.spaces.sparse.rows import SparseRows, as_scipy
from lexprobe.spaces.train import train_space
from lexprobe.study.learners import RidgeSettings
from lexprobe.study.models import CountSettings
from lexprobe.tasks.ratings.align import shared_words

TOKENS, WINDOW, DIM = 50_000, 5, 50


def counts_of(folder, n_tokens):
    return counts_folder(folder, n_tokens, CountSettings(window=WINDOW).contexts())


def matrix_of(folder, n_tokens, **settings):
    vectors = trained_space(folder, n_tokens, reduction="none", **settings).vectors
    return SparseRows.from_scipy(as_scipy(vectors)).to_scipy()  # with 32-bit indices


def training(folder, scale, **settings):
    n_tokens, model = TOKENS * scale, CountSettings(window=WINDOW, **settings)
    store, counts = plain_store(folder, n_tokens), [counts_of(folder, n_tokens)]
    work = partial(train_space, store, model, folder / "reduced", counts=counts, threads=1)
    return f"{SparseRows.open(counts).n_cells:,} cells", work


def library_nmf(matrix, iterations, start=None):
    model = NMF(DIM, init="custom" if start else None, max_iter=iterations, random_state=1)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return model, model.fit_transform(matrix, **(start or {}))


def iterations_to_explain(share, matrix):
    """What scikit-learn needs for a fit as good as ours, up to its default limit."""
    total, start, limit = np.square(matrix.data, dtype=np.float64).sum(), None, NMF().max_iter
    for iterations in range(ROUND, limit, ROUND):
        model, rows = library_nmf(matrix, ROUND, start)
        if 1 - model.reconstruction_err_**2 / total >= share:
            return iterations
        start = {"W": rows, "H": model.components_}
    return limit


def nmf(folder, scale):
    size, work = training(folder, scale, reduction="nmf", dim=DIM)
    matrix = matrix_of(folder, TOKENS * scale)
    iterations = iterations_to_explain(work().meta["fit"]["explained"], matrix)
    return size, work, {"scikit-learn": partial(library_nmf, matrix, iterations)}


def lda(folder, scale):
    ours = training(folder, scale, reduction="lda", weighting="raw", dim=DIM)
    if scale > 1:  # the peer would take minutes
        return ours
    priors = CountSettings()
    peer = LatentDirichletAllocation(
        DIM, doc_topic_prior=priors.alpha, topic_word_prior=priors.beta, random_state=1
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


METHOD = """The counts are of 50k and 500k tokens in a window of 5, and NMF, ICA and LDA have 50
dimensions. Ours weight the counts and store a space; the peers get the finished matrix.
scikit-learn's `NMF` is stopped within 10 iterations of explaining as much as ours. Its
`LatentDirichletAllocation` has our priors and its default 10 iterations, which fit less well."""
STAGES = {
    "Store a sparse space": partial(training, reduction="none"),
    "Count and reduce by random indexing": partial(training, reduction="random"),
    "Reduce by NMF": nmf,
    "Reduce by SVD and ICA": partial(training, reduction="ica", dim=DIM),
    "Reduce by LDA": lda,
    "Fold rows into an SVD space": folding_in,
    "Search a sparse space for 100 words, by cosine": partial(searching, measure="cosine"),
    "The same by Lin's measure": partial(searching, measure="lin"),
    "The same by Kullback-Leibler divergence": partial(searching, measure="kl"),
    "Probe a sparse space by ridge": probing,
}
