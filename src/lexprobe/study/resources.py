"""Memory and time to request for a job, from the size of its input.

The rates were measured on one core (see docs/performance.md). Requests leave room for a slower
node, and the cluster profile raises them on a retry.
"""

from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

from lexprobe.study.contexts import Contexts
from lexprobe.study.models import CountSettings, GloveSettings, ModelSettings, SgnsSettings

BYTES_PER_TOKEN = 6
TOKENS_PER_COUNTING_JOB = 250_000_000
_MB = 2**20
_BASE_MB, _BASE_MINUTES = 1000, 10
_MEMORY_MARGIN, _TIME_MARGIN = 1.5, 4
_COLUMNS_PER_WORD = {"pos": 1.3, "linked": 8}
_TOKENS_PER_UNIT = {"document": 300, "paragraph": 50, "line": 10, "sentence": 20}


class Request(NamedTuple):
    mem_mb: int
    minutes: int


@dataclass(frozen=True)
class CorpusSize:
    """A corpus's size, as far as its bytes of text tell; the power laws are fitted to Wikipedia."""

    text_bytes: int
    min_count: int = 5

    @property
    def tokens(self) -> float:
        return self.text_bytes / BYTES_PER_TOKEN

    @property
    def types(self) -> float:
        return float(16 * self.tokens**0.61)

    @property
    def words(self) -> float:
        return float(16 * (self.tokens / self.min_count) ** 0.56)

    def cells(self, window: int) -> float:
        return float(min(self.words**2, 4.7 * (self.tokens * window) ** 0.85))

    def columns(self, contexts: Contexts) -> float:
        if contexts.kind == "documents":
            return self.tokens / _TOKENS_PER_UNIT[contexts.document]
        return self.words * _COLUMNS_PER_WORD.get(contexts.kind, 1)

    def cells_of(self, contexts: Contexts) -> float:
        if contexts.kind in ("documents", "linked"):
            return self.tokens * (1 if contexts.kind == "linked" else 0.8)
        return self.cells(contexts.size) * _COLUMNS_PER_WORD.get(contexts.kind, 1)

    @property
    def counting_jobs(self) -> int:
        return max(1, ceil(self.tokens / TOKENS_PER_COUNTING_JOB))


def for_encoding(shard: CorpusSize, threads: int, *, markup: bool = False) -> Request:
    """`markup` is for formats that are parsed in Python, such as MediaWiki's."""
    seconds = shard.tokens * (5e-6 if markup else 3e-7)
    return _request(300 * shard.types + 200 * _MB * threads, seconds / threads)


def for_merging(corpus: CorpusSize) -> Request:
    return _request(400 * corpus.types + 500 * _MB, 2e-5 * corpus.types + 2e-8 * corpus.tokens)


def for_counting(corpus: CorpusSize, contexts: Contexts, threads: int) -> Request:
    """One of `corpus.counting_jobs`."""
    tokens = corpus.tokens / corpus.counting_jobs
    commonest_word = 0.07 * corpus.tokens
    positions = min(tokens, commonest_word + threads * 2**24)
    accumulators = threads * (100 * _MB + 8 * corpus.columns(contexts))
    return _request(8 * positions + accumulators, 2e-8 * tokens * contexts.size / threads)


def for_training(corpus: CorpusSize, model: ModelSettings, threads: int) -> Request:
    matrix, cells = 4 * corpus.words * model.dim, corpus.cells(model.window)
    match model:
        case SgnsSettings():
            pairs = corpus.tokens * model.epochs * (model.window + 1) * (model.negatives + 1)
            per_pair = 4e-10 if model.engine == "gensim" else 3e-11 / min(threads, 16)
            return _request(4 * matrix, pairs * model.dim * per_pair)
        case GloveSettings():
            shuffling = 100 * cells * threads / max(16, corpus.words / 640)
            seconds = cells * (5e-8 + 3e-10 * model.dim * model.epochs)
            return _request(4 * matrix + shuffling, seconds / threads)
        case CountSettings():
            return _for_count_model(corpus, model, threads)


def _for_count_model(corpus: CorpusSize, model: CountSettings, threads: int) -> Request:
    contexts, words, dim = model.contexts(), corpus.words, model.dim
    cells, columns = corpus.cells_of(contexts), corpus.columns(contexts)
    matrix, factors = 4 * words * dim, 4 * (words + columns) * dim
    if model.reduction == "none":
        return _request(100 * columns + 64 * _MB * threads, 5e-8 * cells)
    if model.reduction == "random":  # counts twice, in one job
        index = 8 * min(corpus.tokens, 0.07 * corpus.tokens + threads * 2**24)
        held = index + 100 * _MB * threads + (4 * model.nonzeros + 8 * threads) * columns
        seconds = 4e-8 * corpus.tokens * contexts.size + 2e-9 * cells * model.nonzeros
        return _request(matrix + held, seconds / threads)
    transposing = 0 if contexts.symmetric else 64 * _MB * threads + 128 * columns
    iterating = model.iterations * (4e-10 * cells * dim + 2e-10 * (words + columns) * dim**2)
    if model.reduction == "lda":
        return _request(4 * factors + transposing, iterating / threads)
    svd = 4 * words * (8 * dim + 512) + 2 * matrix + transposing
    seconds = (1e-9 * cells * (dim + 100) + 1e-9 * words * dim**2) / threads
    if model.reduction == "nmf":
        return _request(max(svd, 6 * factors), seconds + iterating / threads)
    if model.reduction == "ica":  # which runs on one thread
        return _request(max(svd, 12 * matrix), seconds + 2e-10 * model.iterations * words * dim**2)
    return _request(svd, seconds)


def _request(n_bytes: float, seconds: float) -> Request:
    return Request(
        _BASE_MB + ceil(_MEMORY_MARGIN * n_bytes / _MB),
        _BASE_MINUTES + ceil(_TIME_MARGIN * seconds / 60),
    )
