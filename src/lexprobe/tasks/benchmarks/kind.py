"""A kind of benchmark: files -> items; a space -> outcomes; a sample of outcomes -> metrics."""

import math
import pkgutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from lexprobe.runtime.arrays import Floats, Ints
from lexprobe.spaces.similarity import check_measure, measure_of, pair_similarities
from lexprobe.spaces.space import Space
from lexprobe.spaces.words.lookup import UNKNOWN, row_finder, top_words
from lexprobe.study.benchmarks import KINDS, BenchmarkSettings
from lexprobe.study.fields import Measure
from lexprobe.tasks.benchmarks.items import Items
from lexprobe.tasks.benchmarks.outcomes import ByMethod

SHARE, CORRELATION, UNBOUNDED = (0.0, 1.0), (-1.0, 1.0), (-math.inf, math.inf)
FITTED = 1.2
"""How much more purity and a classifier's accuracy vary than resamples of their outcomes show.
Measured on equally good spaces, with Almuhareb and Poesio's nouns and with BLESS."""


@dataclass(frozen=True)
class Metric:
    """`draws` holds the observed value and then that of each resample. NaN is undefined."""

    name: str
    draws: Floats
    chance: float
    bounds: tuple[float, float] = SHARE
    p: float = math.nan
    lecture: float = math.nan
    lecture_note: str = ""
    """What the lecture's figure was measured on."""
    n_used: int | None = None
    """If it had to leave out some of the sample's items."""


class Trial:
    """One space put to one benchmark. `space` is the part of it that `restrict_vocab` leaves."""

    def __init__(
        self, items: Items, space: Space, settings: BenchmarkSettings, threads: int = 1
    ) -> None:
        self.items, self.settings, self.threads = items, settings, threads
        self.space = top_words(space, settings.restrict_vocab)

    @cached_property
    def rows_of(self) -> Callable[[Sequence[str]], Ints]:
        """From some of the items' words to their rows, or `UNKNOWN`."""
        return row_finder(self.items.word_table(self.settings.case), self.space)

    def rows(self, column: str) -> Ints:
        return self.rows_of(self.items.columns[column])

    @cached_property
    def measure(self) -> Measure:
        measure = self.settings.similarity or measure_of(self.space)
        check_measure(self.space, measure)
        return measure

    def similarities(self, rows_a: Ints, rows_b: Ints) -> Floats:
        """Of each pair of rows, and NaN where either is `UNKNOWN`."""
        known = (rows_a != UNKNOWN) & (rows_b != UNKNOWN)
        values = np.full(len(known), np.nan)
        if known.any():
            a, b = rows_a[known], rows_b[known]
            values[known] = pair_similarities(self.space, a, b, self.measure)
        return values


@dataclass(frozen=True)
class Kind:
    read: Callable[[list[Path], BenchmarkSettings], Items]
    """From a data set's files in the catalogue's order, or from `declared.own_files`."""
    score: Callable[[Trial], ByMethod]
    """Every method that needs only the vectors."""
    metrics: Callable[[Any], Iterator[Metric]]
    """Of a `Sample`, which may be empty. The main one comes first, and higher is better."""
    description: str
    """A sentence or two for the report's methods."""
    references: tuple[str, ...] = ()
    joint: bool = False
    """An item's outcome depends on which others are scored, so compared spaces get the same."""
    guesses: bool = False
    """Items that are not covered have outcomes too, which give the metric `<main>_all`."""
    searches_vocabulary: bool = False
    """It needs a whole space, and not only the vectors of `Items.words`."""
    widening: float = 1.0
    """Of intervals, where the items also shape a fit that resamples do not make again."""


def kind_named(name: str) -> Kind:
    kind: Kind = pkgutil.resolve_name(KINDS[name])
    return kind
