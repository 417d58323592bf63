"""Latent Dirichlet allocation, fitted to its posterior mode by expectation maximisation.

Each row of a matrix of counts is a document, with P(term | document) = Σ θ[document] φ[term].
The mode needs no sampling and no digamma, and with counts smoothed it does as well as the other
estimates (Asuncion et al. 2009). θ and φ are updated in turn, each by one pass over its own
rows, so threads share nothing that they write.
"""

from typing import Any, NamedTuple

import numpy as np

from lexprobe.kernels.jit import lean_kernel
from lexprobe.kernels.simd import (
    LINE,
    WIDTH,
    fma,
    load,
    padded_zeros,
    prefetch,
    splat,
    store,
    total,
)
from lexprobe.runtime.arrays import Float32s, Floats
from lexprobe.runtime.threads import map_parts
from lexprobe.spaces.counts.weighted_matrix import weighted_pair
from lexprobe.spaces.reductions.convergence import Epochs, until_settled, without_checkpoints
from lexprobe.spaces.sparse.rows import Block, SparseRows
from lexprobe.spaces.training import Fitted, Training
from lexprobe.study.models import CountSettings

TOLERANCE = 5e-3
_CELLS_AHEAD = 4


class Topics(NamedTuple):
    """P(topic | row) and P(topic | column). A row or column without counts gets zeros."""

    of_rows: Float32s
    of_columns: Float32s
    terms: Float32s
    """φ: P(column | topic), as (columns, topics)."""
    facts: dict[str, Any]


def train_lda(training: Training, settings: CountSettings) -> Fitted:
    """The documents are the corpus's own, or else each word's bag of contexts is one."""
    matrix, transposed = weighted_pair(training, settings)
    of_documents = settings.context == "documents"
    by_document, by_term = (transposed, matrix) if of_documents else (matrix, transposed)
    topics = fit_topics(by_document, by_term, settings, training.threads, training.epochs)
    return Fitted(topics.of_columns if of_documents else topics.of_rows, topics.facts)


def fit_topics(
    matrix: SparseRows,
    transposed: SparseRows,
    settings: CountSettings,
    threads: int,
    epochs: Epochs = without_checkpoints,
) -> Topics:
    n_topics, rng = settings.dim, np.random.default_rng(settings.seed)
    frequencies = np.array([c.sum(dtype=np.float64) for _, c in transposed.every_nth_row(0, 1)])
    n_tokens = frequencies.sum()
    shares = frequencies[frequencies > 0] / n_tokens
    entropy = float(-(shares * np.log(shares)).sum())
    theta, phi = padded_zeros(matrix.n_rows, n_topics), padded_zeros(transposed.n_rows, n_topics)

    def set_theta(counts: Float32s) -> None:
        _set_shares(theta[:, :n_topics], counts, settings.alpha, axis=1)

    def set_phi(counts: Float32s) -> None:
        _set_shares(phi[:, :n_topics], counts, settings.beta, axis=0)

    def run(n_iterations: int) -> float:
        for _ in range(n_iterations):
            set_theta(_expected(matrix, theta, phi, threads)[0])
            set_phi(_expected(transposed, phi, theta, threads)[0])
        return entropy + float(_expected(matrix, theta, phi, threads, scored=True)[1] / n_tokens)

    set_theta(rng.standard_exponential(theta.shape, dtype=np.float32))
    set_phi((rng.standard_exponential(phi.shape) * frequencies[:, None]).astype(np.float32))
    gain, facts = until_settled("LDA", run, [theta, phi], settings.iterations, TOLERANCE, epochs)
    facts["perplexity"] = float(np.exp(entropy - gain))
    facts["perplexity_of_one_topic"] = float(np.exp(entropy))
    by_term = np.empty((len(phi), n_topics), np.float32)
    _set_shares(by_term, _expected(transposed, phi, theta, threads)[0], settings.beta, axis=1)
    return Topics(
        theta[:, :n_topics] * matrix.has_cells[:, None],
        by_term * transposed.has_cells[:, None],
        phi[:, :n_topics],
        facts,
    )


def _set_shares(shares: Float32s, counts: Float32s, prior: float, axis: int) -> None:
    """In place, since θ of a corpus's documents can take gigabytes."""
    np.add(counts[:, : shares.shape[1]], np.float32(prior), out=shares)
    shares /= shares.sum(axis=axis, keepdims=True, dtype=np.float64).astype(np.float32)


def _expected(
    matrix: SparseRows, own: Float32s, other: Float32s, threads: int, *, scored: bool = False
) -> tuple[Float32s, float]:
    """How many of each row's tokens each topic explains, and if `scored`, their log-likelihood."""
    counts, scores = padded_zeros(*own.shape), np.zeros(len(own))

    def expect(block: Block) -> None:
        rows = block.rows
        _expect(block, own[rows], other, counts[rows], scores[rows], scored)

    map_parts(expect, matrix.blocks, threads)
    return counts, float(scores.sum())


@lean_kernel
def _expect(
    block: Block, own: Float32s, other: Float32s, counts: Float32s, scores: Floats, scored: bool
) -> None:
    _, starts, columns, values = block
    width = own.shape[1]
    for row in range(len(starts) - 1):
        for cell in range(starts[row], starts[row + 1]):
            column, ahead = columns[cell], columns[min(cell + _CELLS_AHEAD, len(columns) - 1)]
            for k in range(0, width, LINE):
                prefetch(other, ahead * width + k)
            products = splat(0)
            for k in range(0, width, WIDTH):
                products = fma(load(own, row, k), load(other, column, k), products)
            probability = total(products)
            if scored:
                scores[row] += values[cell] * np.log(probability)
            ratio = splat(values[cell] / probability)
            for k in range(0, width, WIDTH):
                store(counts, row, k, fma(ratio, load(other, column, k), load(counts, row, k)))
        for k in range(0, width, WIDTH):
            store(counts, row, k, load(counts, row, k) * load(own, row, k))
