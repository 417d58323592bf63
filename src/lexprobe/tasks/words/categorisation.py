"""Categorisation: do clusters of the words' vectors follow the words' categories?"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from lexprobe.corpus.words.word_table import word_key
from lexprobe.data.items.records import read_table, records_of
from lexprobe.data.items.word_parts import PARTS
from lexprobe.runtime.arrays import Floats, Ints
from lexprobe.runtime.errors import UserError
from lexprobe.spaces.similarity import similarity_matrix
from lexprobe.spaces.space import Space
from lexprobe.spaces.words.lookup import UNKNOWN
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.study.fields import Measure
from lexprobe.tasks.benchmarks.items import Items, numbered
from lexprobe.tasks.benchmarks.kind import FITTED, Kind, Metric, Trial
from lexprobe.tasks.benchmarks.outcomes import ByMethod, Outcomes

if TYPE_CHECKING:
    from lexprobe.tasks.benchmarks.sample import Sample

MAX_WORDS = 15_000
N_SHUFFLES = 100
_ROWS_AT_ONCE = 512


def read(files: list[Path], settings: BenchmarkSettings) -> Items:
    """An item is a word, with the numbers of all its categories."""
    parts = PARTS["categorisation"]
    table = read_table(files[0], settings, parts)
    records = records_of(table, settings, parts)
    word, category = "word", "category"
    is_told = settings.columns or any(part.column_in(table) for part in parts)
    if not is_told and len({*records.text(word)}) < len({*records.text(category)}):
        word, category = category, word
    codes = numbered(records.labels(category))
    categories: dict[str, set[int]] = {}
    for member, code in zip(records.words(word), codes, strict=True):
        categories.setdefault(member, set()).add(code)
    if not 1 <= max(codes) < len(categories) - 1 or len(categories) > MAX_WORDS:
        raise UserError(
            f"{files[0]} has {len(categories):,} words in {max(codes) + 1:,} categories. A test "
            f"needs two categories or more, more words than categories, and at most {MAX_WORDS:,}."
        )
    words = list(categories)
    return Items({"word": words, "categories": [*map(sorted, categories.values())]}, words)


def score(trial: Trial) -> ByMethod:
    """Each word's cluster. There are as many as the words with vectors have categories."""
    items, words, rows = trial.items, trial.items.columns["word"], trial.rows("word")
    known = sorted(np.flatnonzero(rows != UNKNOWN).tolist(), key=lambda at: word_key(words[at]))
    n_clusters = len({code for at in known for code in items.columns["categories"][at]})
    clusters = np.full(len(items), np.nan)
    if len(known) > n_clusters > 1:
        # Files list words by category, so ties must not be broken by their order.
        order = np.random.default_rng(trial.settings.seed).permutation(known)
        clusters[order] = ward(trial.space, rows[order], n_clusters, trial.measure)
    return {"": Outcomes.of(clusters)}


def ward(space: Space, rows: Ints, n_clusters: int, measure: Measure) -> Ints:
    """Ward's clusters. For the cosine they are those of the vectors at unit length."""
    from scipy.cluster.hierarchy import fcluster, linkage  # slow to import

    distances: list[Floats] = []
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        block = similarity_matrix(space, rows[start : start + _ROWS_AT_ONCE], rows[start:], measure)
        gaps = np.maximum((measure in ("cosine", "lin")) - block, 0)
        gaps = gaps if measure == "euclidean" else np.sqrt(gaps)
        distances += [row[at + 1 :] for at, row in enumerate(gaps)]
    tree = linkage(np.concatenate(distances), "ward")
    return np.asarray(fcluster(tree, n_clusters, "maxclust"), np.int64)


def metrics(sample: Sample) -> Iterator[Metric]:
    """Purity: the share of words that belong to the commonest category of their cluster."""
    from lexprobe.stats.bootstrap import Resamples, recentre  # loads Numba

    if not len(sample.rows):
        yield Metric("purity", sample.mean([]), np.nan)
        return
    categories = [sample.items.columns["categories"][row] for row in sample.rows]
    members = np.repeat(np.arange(len(categories)), [len(own) for own in categories])
    codes, clusters = np.concatenate(categories), sample.values.astype(np.int64)
    n_codes = codes.max() + 1

    def cells_of(clusters: Ints) -> tuple[Ints, Ints]:
        """Each membership's cell of cluster and category, and each cluster's first cell."""
        cells, places = np.unique(clusters[members] * n_codes + codes, return_inverse=True)
        return places, np.flatnonzero(np.diff(cells // n_codes, prepend=-1))

    random, by_chance = np.random.default_rng(sample.seed), 0
    units = sample.resampling.units  # so that the shuffles do not follow the order of the file
    in_order = clusters[np.argsort(units)]
    for _ in range(N_SHUFFLES):
        places, starts = cells_of(random.permutation(in_order)[units])
        by_chance += np.maximum.reduceat(np.bincount(places), starts).sum()
    places, starts = cells_of(clusters)
    resamples = Resamples(sample.resamples.counts[members])
    sizes = resamples.totals(np.ones(len(members)), places, int(places.max()) + 1)
    right = sum(cells.max(axis=0) for cells in np.split(sizes, starts[1:]))
    # Copies of a word fall in one cluster, which makes every resample look purer.
    purity = recentre(right / sample.size)
    yield Metric("purity", purity, by_chance / N_SHUFFLES / len(categories))


CATEGORISATION = Kind(
    read,
    score,
    metrics,
    "For categorisation, Ward's method makes as many clusters as there are categories. Purity is "
    "the share of words that belong to their cluster's commonest category, and its chance level "
    f"is the mean over {N_SHUFFLES} shuffles.",
    joint=True,
    widening=FITTED,
)
