"""A kind of benchmark: files -> items; a space -> outcomes; a sample of outcomes -> metrics."""

import math
import pkgutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from lexprobe.runtime.arrays import Floats
from lexprobe.spaces.space import Space
from lexprobe.study.benchmarks import KINDS, BenchmarkSettings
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


class Scorer(Protocol):
    def __call__(
        self, items: Items, space: Space, settings: BenchmarkSettings, *, threads: int
    ) -> ByMethod: ...


@dataclass(frozen=True)
class Kind:
    read: Callable[[list[Path], BenchmarkSettings], Items]
    """From a data set's files in the catalogue's order, or from `benchmark_sources.own_files`."""
    score: Scorer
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
