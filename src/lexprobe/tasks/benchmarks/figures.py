"""Two figures of benchmarks: every space on each, and each one's sections or relations."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from matplotlib.typing import ColorType

from lexprobe.report import canvas
from lexprobe.report.canvas import LINE, MUTED, RULE
from lexprobe.report.charts import COLOURS
from lexprobe.runtime.arrays import Bools
from lexprobe.tasks.benchmarks.columns import TABLES
from lexprobe.tasks.benchmarks.views import (
    by_main_method,
    mean_ranks,
    ranked_spaces,
)

MAX_SPACES, MAX_SUBSETS, PANELS_PER_BAND = 80, 40, 6
_WIDTH, _GAP, _BAND_GAP = 66, 14, 58  # points
_BLUE, _ORANGE = COLOURS[:2]


def draw_benchmarks(scores: Path, out: Path) -> None:
    rows = by_main_method(TABLES["benchmarks"].read(scores.parent))
    with canvas.journal_style([*rows["space"], *rows["benchmark"], *rows["subset"]]):
        canvas.save(_overview(rows[rows["main"]]), out / "benchmarks")
        canvas.save(_subsets(rows), out / "benchmark_subsets")


def _overview(overall: pd.DataFrame) -> Figure:
    if overall.empty:
        return canvas.notice("No space has a score.")
    ranked = list(mean_ranks(overall).index)
    spaces, panels = ranked[:MAX_SPACES], list(overall.groupby("benchmark", sort=False))
    labels, notes = canvas.compact(spaces)
    n_bands = -(-len(panels) // PANELS_PER_BAND)
    per_band, height = -(-len(panels) // n_bands), LINE * (len(spaces) + 0.5)
    width = max(_WIDTH, 240 / per_band)
    figure = _page(per_band * (width + _GAP) - _GAP, n_bands * (height + _BAND_GAP) - _BAND_GAP)
    for at, (name, own) in enumerate(panels):
        band, column = divmod(at, per_band)
        axes = _panel(figure, column * (width + _GAP), band * (height + _BAND_GAP), width, height)
        _label(axes, labels, str(name), own, show_rows=column == 0)
        rows = own.set_index("space").reindex(spaces)
        is_best = rows.index.isin(ranked_spaces(own)["space"][:1])
        is_apart = rows["compared"].eq(False).to_numpy()
        _dots(axes, rows, ~is_best & ~is_apart, _BLUE)
        _dots(axes, rows, is_best, _ORANGE)
        _dots(axes, rows, is_apart, MUTED, hollow=True)
        if len(chances := own.loc[own["compared"], "chance"].dropna()):
            axes.axvline(chances.median(), color=MUTED, lw=0.6, ls=(0, (3, 2)), zorder=1)
    if len(ranked) > len(spaces):
        notes.append(f"The best {len(spaces)} of {len(ranked)} spaces.")
    canvas.footnote(figure, notes)
    return figure


def _subsets(rows: pd.DataFrame) -> Figure:
    panels = []
    for name, own in rows[rows["compared"]].groupby("benchmark", sort=False):
        parts, best = own[own["subset"] != ""], ranked_spaces(own[own["main"]])
        if len(parts) and len(best):
            panels.append((str(name), parts, best, list(parts["subset"].unique())[:MAX_SUBSETS]))
    if not panels:
        return canvas.notice("No benchmark has sections or relations.")
    heights = [LINE * (len(subsets) + 0.5) for *_, subsets in panels]
    figure = _page(240, sum(heights) + _BAND_GAP * (len(panels) - 1))
    for at, (name, parts, best, subsets) in enumerate(panels):
        axes = _panel(figure, 0, sum(heights[:at]) + _BAND_GAP * at, 240, heights[at])
        space = best["space"].iloc[0]
        own = parts[parts["space"] == space].set_index("subset").reindex(subsets)
        labels = [f"{subset} ({n:,})" for subset, n in zip(subsets, own["n_used"], strict=True)]
        _label(axes, labels, name, best, show_rows=True)
        others = parts[(parts["space"] != space) & parts["subset"].isin(subsets)]
        places = others["subset"].map(subsets.index)
        axes.plot(others["score"], places, "o", ms=2.6, mew=0, color=_BLUE, alpha=0.45)
        axes.plot(own["chance"], range(len(own)), "|", ms=6, mew=0.7, color=MUTED)
        _dots(axes, own, np.ones(len(own), bool), _ORANGE)
    return figure


def _page(width: float, height: float) -> Figure:
    figure, whole = canvas.plotting_area(width, height)
    whole.remove()
    return figure


def _panel(figure: Figure, left: float, top: float, width: float, height: float) -> Axes:
    across, down = figure.get_size_inches() * canvas.POINTS_PER_INCH
    return figure.add_axes(
        (left / across, 1 - (top + height) / down, width / across, height / down)
    )


def _label(
    axes: Axes, rows: Sequence[str], name: str, scores: pd.DataFrame, *, show_rows: bool
) -> None:
    first = scores.sort_values("compared", ascending=False, kind="stable").iloc[0]
    title = canvas.shorten([name])[0]
    width = axes.bbox.width * canvas.POINTS_PER_INCH / canvas.DPI

    def size_to_fit(line: str) -> float:
        return canvas.FONT_SIZE / max(1, canvas.widest([line]) / width)

    axes.set_title(title, size=size_to_fit(title), pad=3)
    measure = ", ".join(filter(None, [first["metric"], first["method"]]))
    coverage = f"{first['n_used']:,} of {first['n_total']:,}"
    axes.set_xlabel(f"{measure}\n{coverage}", color=MUTED, size=size_to_fit(measure))
    axes.set_ylim(len(rows) - 0.25, -0.75)
    labels = canvas.shorten(rows) if show_rows else []
    axes.set_yticks(range(len(labels)), labels)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.xaxis.set_major_locator(MaxNLocator(max(3, round(width / 40))))
    axes.hlines(
        range(len(rows)), 0, 1, RULE, lw=0.4, transform=axes.get_yaxis_transform(), zorder=0
    )


def _dots(
    axes: Axes, rows: pd.DataFrame, chosen: Bools, colour: ColorType, *, hollow: bool = False
) -> None:
    places, own = np.flatnonzero(chosen), rows[chosen]
    axes.hlines(places, own["low"], own["high"], [colour], lw=0.8)
    face = "white" if hollow else colour
    axes.plot(own["score"], places, "o", ms=3.2, mew=0.7, color=colour, mfc=face)
