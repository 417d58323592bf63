"""Counting each kind of context, weighting, and transposing."""

from functools import partial

import numpy as np
import scipy.sparse
from gensim.matutils import Sparse2Corpus
from gensim.models import LogEntropyModel
from sklearn.feature_extraction.text import TfidfTransformer

from benchmarks.corpora import counts_folder, parsed_store, plain_store, tokens
from lexprobe.corpus.store import Break
from lexprobe.spaces.counts.counting import count_occurrences, count_part
from lexprobe.spaces.counts.weighted_matrix import weighted
from lexprobe.spaces.counts.weighting import fit_weighting
from lexprobe.spaces.sparse.rows import SparseRows
from lexprobe.study.contexts import Contexts
from lexprobe.study.models import WeightingSettings

PARSED, PLAIN = 200_000, 1_000_000
DOCUMENTS = Contexts(kind="documents", document="line")
ONE_SIDE = Contexts(size=5, side="left")


def cells(matrix):
    return f"{matrix.n_cells / 1e6:.1f}M cells"


def counts_of(folder, scale, contexts):
    return SparseRows.open([counts_folder(folder, PLAIN * scale, contexts)])


def counting(contexts, folder, scale):
    size = scale * (PARSED if contexts.needs else PLAIN)
    store = (parsed_store if contexts.needs else plain_store)(folder, size)
    return tokens(size), partial(count_part, store, contexts, folder / "counted", threads=1)


def documents(folder, scale):
    store = plain_store(folder, PLAIN * scale)

    def by_scipy():
        lines = np.cumsum((store.ids < 0) & (-store.ids & int(Break.LINE) > 0), dtype=np.int32)
        known = (store.ids >= 0) & (store.ids < len(store.words))
        ones = np.ones(np.count_nonzero(known), dtype=np.float32)
        return scipy.sparse.csr_array((ones, (store.ids[known], lines[known])))

    return *counting(DOCUMENTS, folder, scale), {"SciPy": by_scipy}


def phrases(folder, scale):
    store = plain_store(folder, PLAIN * scale)
    firsts = np.flatnonzero((store.ids[:-1] >= 0) & (store.ids[1:] >= 0))[::10]
    rows, positions = store.ids[firsts] % 10_000, firsts[:, None] + [0, 1]
    work = partial(count_occurrences, store, Contexts(size=5), rows, positions, 10_000, threads=1)
    return f"{len(firsts) / 1e6:.1f}M phrases", work


def weighting(kind, contexts, folder, scale):
    counts = counts_of(folder, scale, contexts)

    def work():
        settings = WeightingSettings(weighting=kind)
        fitted = fit_weighting(settings, contexts, counts.blocks, counts.n_columns)
        weighted(counts, fitted, folder, 1)

    return cells(counts), work


def tfidf(folder, scale):
    by_document = counts_of(folder, scale, DOCUMENTS).to_scipy().T.tocsr()
    peer = partial(TfidfTransformer(norm=None, smooth_idf=False).fit_transform, by_document)
    return *weighting("tfidf", DOCUMENTS, folder, scale), {"scikit-learn": peer}


def log_entropy(folder, scale):
    ours = weighting("logentropy", DOCUMENTS, folder, scale)
    if scale > 1:  # where gensim takes too long
        return ours
    bags = list(Sparse2Corpus(counts_of(folder, scale, DOCUMENTS).to_scipy()))
    return *ours, {"gensim": lambda: list(LogEntropyModel(bags, normalize=False)[bags])}


def transposing(folder, scale):
    counts = counts_of(folder, scale, ONE_SIDE)
    work = partial(counts.transposed, folder / "transposed", 1)
    return cells(counts), work, {"SciPy": counts.to_scipy().tocsc}


METHOD = """Ours write their matrix to disk, and the peers keep theirs in memory. To count, SciPy
builds a `csr_array` from our token ids; to transpose, it calls `tocsc`. scikit-learn's
`TfidfTransformer` and gensim's `LogEntropyModel` get the counts in their own layout, and do not
normalise. Both give our weights, but for the 1 that scikit-learn adds to idf."""
STAGES = {
    "Count a one-sided window of 5": partial(counting, ONE_SIDE),
    "Count a window of 2 content words": partial(counting, Contexts(kind="content", size=2)),
    "Count content words with their class": partial(counting, Contexts(kind="pos", size=2)),
    "Count dependency-filtered contexts": partial(counting, Contexts(kind="filtered")),
    "Count dependency-linked contexts": partial(counting, Contexts(kind="linked", min_count=5)),
    "Count words by document": documents,
    "Count the contexts of phrases": phrases,
    "Weight by local mutual information": partial(weighting, "lmi", ONE_SIDE),
    "Weight by log-likelihood ratio": partial(weighting, "llr", ONE_SIDE),
    "Weight by tf-idf": tfidf,
    "Weight by log-entropy": log_entropy,
    "Transpose a matrix on disk": transposing,
}
