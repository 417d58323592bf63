"""A sweep's shares of variance: a row for each task, and a column for each setting and pair."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from lexprobe.report import canvas
from lexprobe.report.wording import UNDEFINED
from lexprobe.tasks.sweeps.columns import TABLES

CELL_WIDTH, CELL_HEIGHT = 20, 12
DARK_FROM = 0.55


def draw_variance(tables: Path, model: str, png: Path) -> None:
    """Write `png`, and a PDF beside it."""
    table = TABLES["sweep_variance"].read(tables)
    table = table[table["model"] == model]
    shares = table.pivot(index="task", columns="effect", values="share")
    shares = shares.reindex(index=table["task"].unique(), columns=table["effect"].unique())
    with canvas.journal_style([*shares.index, *shares.columns]):
        figure = canvas.notice("No setting varies.") if shares.empty else _grid(shares)
        canvas.save(figure, png)


def _grid(shares: pd.DataFrame) -> Figure:
    n_tasks, n_effects = shares.shape
    figure, axes = canvas.plotting_area(CELL_WIDTH * n_effects, CELL_HEIGHT * n_tasks)
    axes.pcolormesh(shares.to_numpy(), cmap="Blues", vmin=0, vmax=1, edgecolors="white", lw=0.5)
    for (row, column), share in np.ndenumerate(shares.to_numpy()):
        label = UNDEFINED if np.isnan(share) else f"{100 * share:.0f}"
        colour = "white" if share > DARK_FROM else canvas.INK
        axes.text(column + 0.5, row + 0.5, label, ha="center", va="center", color=colour)
    slanted: dict[str, Any] = {"rotation": 45, "ha": "left", "rotation_mode": "anchor"}
    axes.xaxis.tick_top()
    axes.set_xticks(np.arange(n_effects) + 0.5, canvas.shorten(list(shares.columns)), **slanted)
    axes.set_yticks(np.arange(n_tasks) + 0.5, canvas.shorten(list(shares.index)))
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    canvas.footnote(figure, ["Percent of the variance of each task’s score"])
    return figure
