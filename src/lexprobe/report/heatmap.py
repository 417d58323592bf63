"""A heat map of correlations: grouped rows, and columns under nested headings."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from lexprobe.report.canvas import INK, LINE, MUTED, PAD, plotting_area, shorten, widest
from lexprobe.report.wording import number
from lexprobe.runtime.arrays import Floats

MAX_NUMBERED_COLUMNS = 18
MAX_WIDTH = 380
UNLABELLED_HEIGHT = 520
GAP = 2.5


def heatmap(
    values: Floats,
    rows: Sequence[str] | None,
    groups: Sequence[str],
    columns: Sequence[Sequence[str]],
    measure: str,
) -> Figure:
    """Draw `values` (rows x columns), in which NaN is undefined.

    Without `rows`, rows are thin and have no labels. `groups` has one label per row, and equal
    labels are adjacent. Each of `columns` is a path of headings, outermost first.
    """
    n_rows, n_columns = values.shape
    numbered = rows is not None and n_columns <= MAX_NUMBERED_COLUMNS
    width = max(LINE, min(MAX_WIDTH / n_columns, 40 if n_columns <= 6 else 26))
    height = max(LINE, min(15, 240 / n_rows)) if rows else UNLABELLED_HEIGHT / n_rows

    # Data coordinates are points, from the top left corner.
    bands, bottom = [], -GAP
    for label, start, stop in _runs(shorten(groups)):
        top = bottom + GAP
        bottom = top + max(LINE, (stop - start) * height)
        bands.append((label, start, stop, np.linspace(top, bottom, stop - start + 1)))
    x_edges = width * np.arange(n_columns + 1)
    figure, axes = plotting_area(x_edges[-1], bottom)
    axes.set(xlim=(0, x_edges[-1]), ylim=(bottom, 0))
    axes.set_axis_off()

    colours = sns.color_palette("viridis", as_cmap=True).with_extremes(bad="#eeeeee")
    scale = _scale(values)
    labels = shorten(rows or [])
    indent = PAD + widest(labels) + (PAD if labels else 0)
    for group, start, stop, y_edges in bands:
        mesh = axes.pcolormesh(
            x_edges, y_edges, values[start:stop], cmap=colours, norm=scale, rasterized=not rows
        )
        if rows:
            mesh.set(edgecolor="white", linewidth=0.3)
        if group:
            axes.vlines(-indent, y_edges[0] + 1, y_edges[-1] - 1, MUTED, lw=0.6, clip_on=False)
            axes.text(-indent - PAD, y_edges.mean(), group, ha="right", va="center_baseline")
    y_centres = np.concatenate([(edges[1:] + edges[:-1]) / 2 for *_, edges in bands])
    for label, y in zip(labels, y_centres, strict=False):
        axes.text(-PAD, y, label, ha="right", va="center_baseline")
    if numbered:
        _write_values(axes, values, x_edges[:-1] + width / 2, y_centres, scale)
    _write_headings(axes, columns, width)

    length = max(min(bottom, 130), 90) / bottom
    bar = figure.add_axes((1 + 2 * PAD / x_edges[-1], 1 - length, 7 / x_edges[-1], length))
    figure.colorbar(mesh, cax=bar, label=measure).outline.set_visible(False)
    return figure


def _runs(labels: Sequence[object]) -> list[tuple[str, int, int]]:
    """(label, start, stop) of each stretch of equal labels."""
    runs, start = [], 0
    for label, members in groupby(labels):
        stop = start + len(list(members))
        runs.append((str(label), start, stop))
        start = stop
    return runs


def _scale(values: Floats) -> Normalize:
    """The values' range, widened to whole tenths and to at least 0.3, lest noise look large."""
    known = values[np.isfinite(values)] if np.isfinite(values).any() else np.array([0, 1])
    high = max(np.ceil(known.max() * 10), -7)
    return Normalize(min(np.floor(known.min() * 10), high - 3) / 10, high / 10)


def _write_values(axes: Axes, values: Floats, xs: Floats, ys: Floats, scale: Normalize) -> None:
    for (row, column), value in np.ndenumerate(values):
        axes.text(
            float(xs[column]),
            float(ys[row]),
            number(float(value), 2).replace("0.", "."),
            color="white" if scale(value) < 0.5 else "black",
            size=6,
            ha="center",
            va="center_baseline",
            in_layout=False,
        )


def _write_headings(axes: Axes, columns: Sequence[Sequence[str]], width: float) -> None:
    """Stack the levels upwards. A level lies flat if all its labels fit, and else stands up."""
    y = -PAD / 2.0
    for level in reversed(range(len(columns[0]))):
        labels = shorten([column[level] for column in columns])
        spans = [run[1:] for run in _runs([tuple(column[: level + 1]) for column in columns])]
        flat = all(widest([labels[start]]) + 2 <= (stop - start) * width for start, stop in spans)
        innermost = level == len(columns[0]) - 1
        for start, stop in spans:
            left, right = start * width, stop * width
            if not innermost:
                axes.hlines(y, left + 1.5, right - 1.5, INK, lw=0.5, clip_on=False)
            rotation = 0 if flat else 90
            axes.text(
                (left + right) / 2,
                y - 1.5,
                labels[start],
                ha="center",
                va="bottom",
                rotation=rotation,
            )
        y -= (LINE if flat else widest(labels)) + PAD
