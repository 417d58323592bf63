"""The figure of semantic change: how far words moved, and how their spread changed."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lexprobe.report.canvas import (
    INK,
    LINE,
    MUTED,
    PAD,
    journal_style,
    plotting_area,
    save,
    shorten,
    widest,
)
from lexprobe.stats.significance import FALSE_DISCOVERY_RATE
from lexprobe.tasks.change.tables import ChangeTables, broader_and_narrower, discoveries

N_NAMED = 16
_WIDTH, _HEIGHT, _GAP = 170, 170, 52
_FOUND, _OTHER, _NARROWER = "#0072b2", "#bbbbbb", "#d55e00"


def draw_change(tables: ChangeTables, stem: Path) -> None:
    """Write `stem`.png and .pdf."""
    with change_figure(tables) as figure:
        save(figure, stem)


@contextmanager
def change_figure(tables: ChangeTables) -> Iterator[Figure]:
    """Our style is in force while the block runs."""
    named = tables.leading().head(N_NAMED)
    broader, narrower = (found.head(N_NAMED // 2) for found in broader_and_narrower(tables.breadth))
    extremes = pd.concat([broader, narrower[::-1]])
    with journal_style([*named["word"], *extremes["word"]]):
        figure, axes = plotting_area(_WIDTH, _HEIGHT)
        _draw_moves(axes, tables, named)
        if tables.tested:
            left = 1 + (_GAP + widest(shorten([*named["word"]]))) / _WIDTH
            left += widest(shorten([*extremes["word"]])) / _WIDTH
            _draw_breadth(figure.add_axes((left, 0, 0.8, 1)), extremes)
        yield figure


def _draw_moves(axes: Axes, tables: ChangeTables, named: pd.DataFrame) -> None:
    moved = tables.moved
    counts = 2 / (1 / moved["count_a"] + 1 / moved["count_b"])
    is_found = moved.index.isin(discoveries(moved).index)
    groups = [(~is_found, _OTHER, "other words" if tables.tested else "words (not tested)")]
    if tables.tested:
        groups.append((is_found, _FOUND, f"moved (q ≤ {FALSE_DISCOVERY_RATE:g})"))
    size = float(np.clip(4000 / len(moved), 1.5, 8))
    for rows, colour, label in groups:
        distances = moved["distance"][rows]
        axes.scatter(counts[rows], distances, size, colour, lw=0, label=label, rasterized=True)
    bands = pd.DataFrame({"count": counts, "expected": moved["expected"]})
    control = bands.groupby(np.floor(2 * np.log(counts))).median()
    label = "random splits" if tables.tested else "words as frequent"
    axes.plot(control["count"], control["expected"], color=INK, lw=1, label=label)
    axes.set(xscale="log", xlabel="Occurrences (harmonic mean)", ylabel="Cosine distance")
    axes.set_ylim(bottom=0)
    axes.xaxis.set_major_formatter("{x:,.0f}")  # the default's are formulas, which stay as text
    axes.xaxis.set_minor_formatter("")
    axes.legend(loc="lower left", bbox_to_anchor=(-0.05, 1), ncols=3, columnspacing=0.8)

    named = named.sort_values("distance", ascending=False, kind="stable")
    line = {"arrowstyle": "-", "color": MUTED, "lw": 0.25, "relpos": (0, 0.5), "shrinkB": 0}
    for place, (row, label) in enumerate(zip(named.index, shorten([*named["word"]]), strict=True)):
        point = counts[row], moved["distance"][row]
        where = _WIDTH + 2 * PAD, _HEIGHT - (place + 0.5) * LINE
        axes.annotate(label, point, where, textcoords="axes points", va="center", arrowprops=line)


def _draw_breadth(axes: Axes, extremes: pd.DataFrame) -> None:
    places = np.arange(len(extremes))
    colours = np.where(extremes["broadening"] > 0, _FOUND, _NARROWER).tolist()
    axes.axvline(0, color=MUTED, lw=0.6)
    axes.hlines(places, extremes["low"], extremes["high"], colours, lw=1)
    axes.scatter(extremes["broadening"], places, 10, colours)
    axes.set_yticks(places, shorten([*extremes["word"]]))
    axes.set(ylim=(N_NAMED - 0.5, -0.5), xlabel="Narrower ← change in spread → broader")
    if extremes.empty:
        axes.set_title("No word broadened or narrowed", color=MUTED)
