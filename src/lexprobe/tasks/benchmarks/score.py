"""One space on one benchmark, and the similarities of words by the benchmark's measure."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from lexprobe.runtime.arrays import Floats, Ints
from lexprobe.spaces.similarity import measure_of, pair_similarities
from lexprobe.spaces.space import Space
from lexprobe.spaces.words.lookup import UNKNOWN, find_entries, top_words
from lexprobe.spaces.words.notes import log_lookup
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.study.fields import Measure
from lexprobe.tasks.benchmarks.items import Items
from lexprobe.tasks.benchmarks.kind import kind_named
from lexprobe.tasks.benchmarks.outcomes import ByMethod, save_outcomes


def score_space(
    space: Path,
    items: Mapping[str, Path],
    name: str,
    benchmarks: Mapping[str, BenchmarkSettings],
    out: Path,
    threads: int,
) -> None:
    """Save the outcomes of the space `name` on every benchmark."""
    opened, outcomes = Space.load(space), {}
    for benchmark, settings in benchmarks.items():
        loaded = Items.load(items[benchmark])
        log_items(benchmark, loaded, opened, settings)
        outcomes[benchmark] = score_items(loaded, opened, settings, threads=threads)
    save_outcomes(out, name, outcomes)


def score_items(
    items: Items, space: Space, settings: BenchmarkSettings, *, threads: int
) -> ByMethod:
    space = top_words(space, settings.restrict_vocab)
    return kind_named(items.kind).score(items, space, settings, threads=threads)


def log_items(name: str, items: Items, space: Space, settings: BenchmarkSettings) -> None:
    table = items.word_table(settings.case)
    log_lookup(name, table, find_entries(table, space), space)


def needs_whole_space(items: Items, settings: BenchmarkSettings) -> bool:
    """Otherwise the entries that `find_entries` may try for `items.words` are enough."""
    searches = kind_named(items.kind).searches_vocabulary
    return searches or settings.restrict_vocab is not None or settings.case == "ignore"


def measure_for(space: Space, settings: BenchmarkSettings) -> Measure:
    return settings.similarity or measure_of(space)


def similarities(space: Space, rows_a: Ints, rows_b: Ints, settings: BenchmarkSettings) -> Floats:
    """Of each pair of rows, and NaN where either is `UNKNOWN`."""
    known = (rows_a != UNKNOWN) & (rows_b != UNKNOWN)
    values = np.full(len(known), np.nan)
    if known.any():
        measure = measure_for(space, settings)
        values[known] = pair_similarities(space, rows_a[known], rows_b[known], measure)
    return values
