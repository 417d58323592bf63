"""All spaces on one benchmark: the rows of benchmarks.csv, and their paired differences."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations, groupby
from typing import Any, NamedTuple

import numpy as np

from lexprobe.runtime.arrays import Bools, Ints
from lexprobe.stats.intervals import GAPS
from lexprobe.study.analysis import AnalysisSettings
from lexprobe.tasks.benchmarks.items import Items
from lexprobe.tasks.benchmarks.kind import Metric, kind_named
from lexprobe.tasks.benchmarks.outcomes import ByMethod, Outcomes
from lexprobe.tasks.benchmarks.sample import Sample

Row = dict[str, Any]
MAX_SPACES_FOR_ALL_PAIRS = 20


class Cell(NamedTuple):
    corpus: str
    model: str
    method: str


class Comparison:
    """The spaces of `outcomes`, each named `<corpus>/<model>`, on the items that they share.

    For a `joint` kind, `score_again` gets each space that has other items too, and the shared ones.
    `n_covered` counts in a cell's `own` outcomes, and all else in those that are `scored`.
    """

    def __init__(
        self,
        name: str,
        items: Items,
        outcomes: Mapping[str, ByMethod],
        score_again: Callable[[str, Items], ByMethod],
        min_shared: float,
        analysis: AnalysisSettings,
    ) -> None:
        self.name, self.items, self.analysis = name, items, analysis
        self.own = {
            Cell(*space.partition("/")[::2], method): one
            for space, by_method in outcomes.items()
            for method, one in by_method.items()
        }
        shared, flags = shared_items([one.covered for one in self.own.values()], min_shared)
        self.compared, self.scored = dict(zip(self.own, flags, strict=True)), dict(self.own)
        self._main_metrics: dict[tuple[Cell, bytes], Metric] = {}
        again = cache(lambda space: score_again(space, items.take(np.flatnonzero(shared))))
        for cell, one in self.own.items():
            if not self.compared[cell] or np.array_equal(one.covered, shared):
                continue
            self.scored[cell] = replace(one, covered=shared)
            if kind_named(items.kind).joint:
                fresh, covered = again(f"{cell.corpus}/{cell.model}")[cell.method], shared.copy()
                covered[shared] = fresh.covered
                values = np.full_like(one.values, np.nan)
                values[covered] = fresh.values[fresh.covered]
                self.scored[cell] = Outcomes(values, covered)

    def scores(self) -> Iterator[Row]:
        """The scores over all items come first, and then those of each subset."""
        kind, every = kind_named(self.items.kind), np.arange(len(self.items))
        subsets = self.items.subset_rows if len(self.items.subset_rows) > 1 else {}
        for subset, rows in {"": every, **subsets}.items():
            for cell, outcomes in self.scored.items():
                sample = self._sample(outcomes, rows[outcomes.covered[rows]], subset)
                for at, metric in enumerate(sample.metrics()):
                    yield self._row(cell, metric, sample, rows, main=not (subset or at))
                if kind.guesses and not subset:
                    sample = self._sample(self.own[cell], every)
                    metric = next(sample.metrics())
                    metric = replace(metric, name=f"{metric.name}_all")
                    yield self._row(cell, metric, sample, rows, main=False)

    def differences(self) -> Iterator[Row]:
        """In the main metric, on the items that both cells were scored on. The better is first."""
        for pair in self._pairs():
            both = self.scored[pair[0]].covered & self.scored[pair[1]].covered
            first, second = (self._main(cell, both) for cell in pair)
            draws = first.draws - second.draws
            if np.isnan(draws[0]):
                continue
            cell, other = pair if draws[0] >= 0 else pair[::-1]
            draws = draws if draws[0] >= 0 else -draws
            resampling = self._sample(self.scored[cell], np.flatnonzero(both)).resampling
            gap = resampling.interval(draws, GAPS, self.analysis.confidence)
            yield {
                "benchmark": self.name,
                "metric": first.name,
                **cell._asdict(),
                **{f"other_{key}": name for key, name in other._asdict().items()},
                **dict(zip(("difference", "low", "high"), gap, strict=True)),
                "n_used": int(both.sum()),
            }

    def _pairs(self) -> Iterator[tuple[Cell, Cell]]:
        """All methods on each space; then spaces by each method, if many only against the best."""
        for _, own in groupby(sorted(self.scored, key=lambda cell: cell[:2]), lambda c: c[:2]):
            yield from combinations(own, 2)
        for method in dict.fromkeys(cell.method for cell in self.scored):
            cells = [cell for cell in self.scored if cell.method == method]
            if len(cells) <= MAX_SPACES_FOR_ALL_PAIRS:
                yield from combinations(cells, 2)
            else:
                best = max(cells, key=self._merit)
                yield from ((best, cell) for cell in cells if cell != best)

    def _merit(self, cell: Cell) -> tuple[bool, float]:
        score = float(self._main(cell, self.scored[cell].covered).draws[0])
        return self.compared[cell], -math.inf if math.isnan(score) else score

    def _main(self, cell: Cell, among: Bools) -> Metric:
        if (key := (cell, np.packbits(among).tobytes())) not in self._main_metrics:
            sample = self._sample(self.scored[cell], np.flatnonzero(among))
            self._main_metrics[key] = next(sample.metrics())
        return self._main_metrics[key]

    def _sample(self, outcomes: Outcomes, rows: Ints, subset: str = "") -> Sample:
        return Sample(
            self.items, outcomes, rows, self.analysis.bootstrap, self.analysis.seed, subset
        )

    def _row(self, cell: Cell, metric: Metric, sample: Sample, rows: Ints, *, main: bool) -> Row:
        score, low, high = sample.resampling.interval(
            metric.draws, metric.bounds, self.analysis.confidence
        )
        return {
            "corpus": cell.corpus,
            "model": cell.model,
            "benchmark": self.name,
            "metric": metric.name,
            "score": score,
            "n_used": len(sample.rows) if metric.n_used is None else metric.n_used,
            "n_total": len(rows),
            "low": low,
            "high": high,
            "chance": float(metric.chance),
            "p": float(metric.p),
            "kind": self.items.kind,
            "method": cell.method,
            "subset": sample.subset,
            "main": main,
            "n_covered": int(self.own[cell].covered[rows].sum()),
            "compared": self.compared[cell],
            "lecture": metric.lecture,
            "lecture_note": metric.lecture_note,
        }


def shared_items(covered: Sequence[Bools], min_shared: float) -> tuple[Bools, list[bool]]:
    """The items that the compared spaces all cover, and whether each space is one of those.

    Spaces join in order of falling coverage. One stays out if it would leave fewer than
    `min_shared` of the first one's items, or none. The order in which they are given is no matter.
    """
    order = sorted(range(len(covered)), key=lambda at: (-covered[at].sum(), covered[at].tobytes()))
    shared = covered[order[0]]
    fewest = max(1, min_shared * np.count_nonzero(shared))
    for at in order:
        if np.count_nonzero(shared & covered[at]) >= fewest:
            shared = shared & covered[at]
    return shared, [bool(own[shared].all()) for own in covered]
