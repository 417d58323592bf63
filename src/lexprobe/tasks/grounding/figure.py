"""The figure of what vision adds to the prediction of ratings."""

from pathlib import Path

import pandas as pd

from lexprobe.report import canvas
from lexprobe.report.charts import dot_chart

MAX_ROWS = 30
MAX_PANELS = 4


def draw_gains(gains: pd.DataFrame, stem: Path) -> None:
    """`gains` are the rows of tables/grounding.csv for one set of ratings."""
    attributes = gains[gains["level"] == "attribute"]
    level = "attribute" if attributes["name"].nunique() <= MAX_ROWS else "domain"
    panels = list(attributes["grounding"].unique())[:MAX_PANELS]
    shown = gains[gains["level"].isin([level, "overall"]) & gains["grounding"].isin(panels)]
    names = list(shown["name"].unique())[: MAX_ROWS + 1]
    shown = shown[shown["name"].isin(names)]
    is_cut = len(shown) < gains["level"].isin([level, "overall"]).sum()
    with canvas.journal_style([*names, *panels]):
        if shown["difference"].isna().all():
            canvas.save(canvas.notice("Too few rated words have images."), stem)
            return
        shown = shown.assign(panel=shown["grounding"], row=shown["name"].map(names.index))
        control = shown.assign(rho=shown["shuffled"] - shown["text"], low=None, high=None)
        dots = pd.concat(
            [
                shown.assign(rho=shown["difference"], series="With each word’s images"),
                control.assign(series="With shuffled images").astype({"low": float, "high": float}),
            ]
        )
        rows = canvas.shorten([name or "All attributes" for name in names])
        figure = dot_chart(dots, rows, "Gain in ρ over text alone")
        canvas.footnote(
            figure,
            [
                f"{row.grounding}: {row.n_words:,} of {row.n_rated:,} rated words"
                + (" (exploratory)" if row.exploratory else "")
                for row in shown[shown["level"] == "overall"].itertuples()
            ]
            + ["The rest is in tables/grounding.csv."] * bool(is_cut),
        )
        canvas.save(figure, stem)
