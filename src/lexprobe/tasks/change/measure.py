"""Semantic change between two corpora, from their spaces and those of the control."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from lexprobe.corpus.store import TokenStore
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.progress import log
from lexprobe.spaces.space import Space
from lexprobe.spaces.words.lookup import find_typed
from lexprobe.spaces.words.neighbours import nearest
from lexprobe.stats.significance import q_values
from lexprobe.study.change import SIDES, Comparison, Unit
from lexprobe.tasks.change.align import align, counts_in, distances
from lexprobe.tasks.change.breadth import broadening, spreads
from lexprobe.tasks.change.excess import Expected, Moves, expected_by_chance, usual_at_frequency
from lexprobe.tasks.change.tables import ChangeTables, broader_and_narrower, discoveries
from lexprobe.tasks.texts.text_units import choose_unit, unit_ends

FEWEST_WORDS = 10


@dataclass(frozen=True)
class Change:
    tables: ChangeTables
    aligned: tuple[Space, Space]

    def save(self, tables: Path, aligned: Path) -> None:
        for side, space in zip(SIDES, self.aligned, strict=True):
            space.save(aligned / side)
        self.tables.save(tables)


def measure_change(
    stores: Sequence[TokenStore],
    spaces: Sequence[Space],
    controls: Iterable[Space],
    settings: Comparison,
    *,
    threads: int,
) -> Change:
    """`stores` and `spaces` are those of a and b; `controls` are in the order of `controls_of`.

    With too few texts for a test, only the first of `controls` is taken.
    """
    words, anchors = words_and_anchors(spaces, settings)
    a, b = align(spaces[0], spaces[1], anchors)
    unit, real = choose_unit(stores, settings.unit), _moves(a, b, words)
    remaining = iter(controls)
    pooled = next(remaining)
    if unit:
        splits = (align(*pair, anchors) for pair in zip(remaining, remaining, strict=True))
        by_split = zip(*(_moves(*pair, words) for pair in splits), strict=True)
        expected = expected_by_chance(real, Moves(*map(np.array, by_split)), settings.confidence)
    else:
        expected = usual_at_frequency(real)
    moved = _moved(words, real, expected)
    _add_neighbours(moved, (a, b), settings)
    breadth = _breadth(stores, pooled, words, unit, settings, threads)

    broader, narrower = broader_and_narrower(breadth)
    summary: dict[str, object] = {"tested": bool(unit), "unit": unit or "document"}
    for side, store in zip(SIDES, stores, strict=True):
        summary[f"n_tokens_{side}"] = store.meta["n_tokens"]
        summary[f"n_units_{side}"] = len(unit_ends(store, unit or "document"))
        summary[f"n_words_{side}"] = len(store.words)
    from_tests = {
        "n_moved": len(discoveries(moved)),
        "n_broader": len(broader),
        "n_narrower": len(narrower),
        "median_expected": moved["expected"].median(),
    }
    summary |= {
        "n_anchors": len(anchors),
        "n_compared": len(words),
        **(from_tests if unit else dict.fromkeys(from_tests, np.nan)),
        "median_distance": moved["distance"].median(),
        "median_broadening": breadth["broadening"].dropna().median(),
    }
    return Change(ChangeTables(moved, breadth, pd.DataFrame([summary])), (a, b))


def words_and_anchors(spaces: Sequence[Space], settings: Comparison) -> tuple[list[str], list[str]]:
    """Both have a vector in each space, and go by the falling lower of their two counts."""
    a, b = spaces
    lower = np.minimum(counts_in(a, a.words), counts_in(b, a.words))
    shared = [a.words[row] for row in np.argsort(-lower, kind="stable") if lower[row]]
    words = shared[: int(np.sum(lower >= settings.min_occurrences))]
    if len(words) < FEWEST_WORDS:
        raise UserError(
            f"Only {len(words)} words occur {settings.min_occurrences} times in each corpus, and "
            f"{FEWEST_WORDS} are needed. Lower `min_occurrences`, or give more text."
        )
    return words, shared[: settings.anchors]


def _moves(a: Space, b: Space, words: list[str]) -> Moves:
    return Moves(distances(a, b, words), counts_in(a, words), counts_in(b, words))


def _moved(words: list[str], real: Moves, expected: Expected) -> pd.DataFrame:
    return _strongest_first(
        "excess",
        word=words,
        count_a=real.counts_a,
        count_b=real.counts_b,
        distance=real.distances,
        expected=expected.distance,
        excess=real.distances - expected.distance,
        low=real.distances - expected.high,
        high=real.distances - expected.low,
        p=expected.p,
    )


def _add_neighbours(moved: pd.DataFrame, spaces: tuple[Space, Space], settings: Comparison) -> None:
    compared = set(moved["word"])
    asked = {word: find_typed(word, spaces[0]) for word in settings.words}
    if absent := [word for word, entry in asked.items() if entry not in compared]:
        log.warning("Too rare in one corpus to be compared: %s", ", ".join(absent))
    shown = {*moved["word"][: settings.top], *asked.values()}
    for side, space in zip(SIDES, spaces, strict=True):
        moved[f"neighbours_{side}"] = [
            _neighbours(space, word, settings.neighbours) if word in shown else ""
            for word in moved["word"]
        ]


def _neighbours(space: Space, word: str, n: int) -> str:
    row = space.rows[word]
    return ", ".join(other for other, _ in nearest(space, space.vectors[row], n, [row]))


def _breadth(
    stores: Sequence[TokenStore],
    pooled: Space,
    words: list[str],
    unit: Unit | None,
    settings: Comparison,
    threads: int,
) -> pd.DataFrame:
    a, b = (
        spreads(store, pooled, words, unit or "passage", settings, threads=threads)
        for store in stores
    )
    found = broadening(a, b, settings.confidence)
    if not unit:
        found |= dict.fromkeys(("low", "high", "p"), np.full(len(words), np.nan))
    return _strongest_first(
        "broadening",
        word=words,
        n_contexts_a=a.n,
        n_contexts_b=b.n,
        spread_a=a.spread,
        spread_b=b.spread,
        **found,
    )


def _strongest_first(score: str, **columns: object) -> pd.DataFrame:
    """By the interval's lower end where there is one, so that no rare word leads by luck."""
    table = pd.DataFrame(columns)
    table["q"] = q_values(table["p"].to_numpy())
    return table.sort_values(["low", score], ascending=False, kind="stable", ignore_index=True)
