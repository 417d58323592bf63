"""Benchmarks of single words: reading, scoring, and the tables of a study."""

from functools import cache

import numpy as np
from gensim.models import KeyedVectors

from benchmarks.corpora import trained_space
from lexprobe.data import catalogue
from lexprobe.data.known.benchmarks import DATASETS
from lexprobe.spaces.space import Space
from lexprobe.study.analysis import AnalysisSettings
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.tasks.benchmarks.comparison import Comparison
from lexprobe.tasks.benchmarks.score import score_items
from lexprobe.tasks.evaluate import evaluate
from lexprobe.tasks.reading import read_items

DIM = 300


@cache
def catalogued(name):
    settings = BenchmarkSettings(dataset=name)
    return read_items(settings), settings


def random_space(words, n_words=0):
    words = [*words, *(f"filler{n}" for n in range(n_words - len(words)))]
    return Space(words, np.random.default_rng(1).standard_normal((len(words), DIM), np.float32))


def analogies(folder, scale):
    """Pairs get noisy offsets, so that most answers are right: wrong ones cost us less."""
    items, settings = catalogued("google_analogy")
    space, random = random_space(items.words, 1500 * scale), np.random.default_rng(2)
    for rows in items.subset_rows.values():
        own, offset = items.take(rows).columns, random.standard_normal(DIM)
        for c, d in dict(zip(own["c"], own["d"], strict=True)).items():
            noise = random.standard_normal(DIM)
            space.vectors[space.rows[d]] = space.vectors[space.rows[c]] + offset + noise
    peer = KeyedVectors(DIM)
    peer.add_vectors(space.words, space.vectors)
    file = catalogue.find("google_analogy")[0]
    return (
        f"{len(space.words):,} words",
        lambda: evaluate(space, read_items(settings), settings),
        {"gensim": lambda: peer.evaluate_word_analogies(file)},
    )


def reading(folder, scale):
    path, n_pairs = folder / "pairs.csv", 20_000 * scale
    path.write_text("".join(f"a{n % 5003},b{n % 7001},{n % 97 / 10}\n" for n in range(n_pairs)))
    return f"{n_pairs:,} pairs", lambda: read_items(BenchmarkSettings(path=path))


def of_a_share(name):
    def stage(folder, scale):
        items, settings = catalogued(name)
        space, some = random_space(items.words), items.take(np.arange(len(items) * scale // 10))
        return f"{len(some):,} items", lambda: score_items(some, space, settings, threads=1)

    return stage


def sparse_space(folder, scale):
    space = trained_space(folder, 200_000 * scale, reduction="none")
    benchmarks = [*map(catalogued, DATASETS)]
    return (
        f"{len(space.words):,} words",
        lambda: [score_items(items, space, own, threads=1) for items, own in benchmarks],
    )


def tables(folder, scale):
    benchmarks = {}
    for name, (items, settings) in zip(DATASETS, map(catalogued, DATASETS), strict=True):
        outcomes = score_items(items, random_space(items.words), settings, threads=1)
        benchmarks[name] = items, {f"corpus/{n}": outcomes for n in range(scale)}

    def work():
        for name, (items, outcomes) in benchmarks.items():
            comparison = Comparison(name, items, outcomes, None, 0.5, AnalysisSettings())
            list(comparison.scores())
            list(comparison.differences())

    return "1 space" if scale == 1 else f"{scale} spaces", work


METHOD = """Dense vectors are random, with 300 dimensions. gensim is `evaluate_word_analogies`.
Both sides read the file and answer every question; ours does so by two objectives, with intervals.
"""
STAGES = {
    "Read a file of rated pairs": reading,
    "Answer all 19,544 analogies": analogies,
    "Score similarity (MEN)": of_a_share("men"),
    "Score priming (SPP)": of_a_share("spp"),
    "Classify relations (BLESS)": of_a_share("bless"),
    "Categorise words (Battig)": of_a_share("categorisation/battig"),
    "Score typical colours": of_a_share("mcrae_colours"),
    "Score all benchmarks of words on a sparse space": sparse_space,
    "Make their tables, with intervals": tables,
}
