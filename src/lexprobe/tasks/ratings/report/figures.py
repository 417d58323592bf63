"""The paper's four figures, drawn from the finished tables, each with its numbers as CSV."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from lexprobe.data.output import write_csv
from lexprobe.report.canvas import compact, footnote, journal_style, notice, save, shorten
from lexprobe.report.charts import COLOURS, bar_chart, box_chart, dot_chart
from lexprobe.report.heatmap import heatmap
from lexprobe.report.listings import matching
from lexprobe.report.wording import SPACE, condition_name, number
from lexprobe.tasks.ratings.columns import CONDITION, FIGURES
from lexprobe.tasks.ratings.report.results import Tables, best_first

MAX_CONDITIONS = 48
MAX_LABELLED_ROWS = 100
MAX_DOT_ROWS = 20
MAX_PANELS = 4
MAX_GROUPS = 40
HEADINGS = ["model", "corpus", "learner"]
PER_WORD = "Spearman’s ρ per word"


@dataclass(frozen=True)
class OfRatings:
    """The tables of one set of ratings."""

    tables: Tables
    ratings: str

    def table(self, name: str) -> pd.DataFrame:
        return self.tables.of(name, self.ratings)

    def conditions(self) -> pd.DataFrame:
        """The best `MAX_CONDITIONS`, by model, corpus and learner, each in the study's order.

        The best of each of the study's models come first, lest a sweep crowd out the others.
        """
        scores = self.table("scores")
        order = scores[HEADINGS].apply(lambda names: pd.Series(pd.factorize(names)[0]))
        ranked = best_first(scores)
        entries = ranked.assign(model=ranked["model"].str.partition("~")[0])
        chosen = entries.duplicated(HEADINGS).sort_values(kind="stable").index[:MAX_CONDITIONS]
        kept = order.loc[chosen].sort_values(HEADINGS)
        return scores.loc[kept.index, HEADINGS]

    def left_out(self) -> list[str]:
        total = len(self.table("scores"))
        swept = self.table("scores")["model"].str.contains("~").any()
        note = f"The best {MAX_CONDITIONS} of {total:,} conditions"
        note += ", each model’s best first." if swept else "."
        return [f"{note} The CSV file has them all."] if total > MAX_CONDITIONS else []


Drawing = tuple[Figure, pd.DataFrame]


def draw_figures(tables_dir: Path, ratings_name: str, out_dir: Path) -> None:
    """Write attributes, domains, categories and entropy, each as .pdf, .png and .csv."""
    for name, figure, numbers in drawings(tables_dir, ratings_name):
        save(figure, out_dir / name)
        write_csv(out_dir / f"{name}.csv", numbers)


def drawings(tables_dir: Path, ratings_name: str) -> Generator[tuple[str, Figure, pd.DataFrame]]:
    """Each figure's name, the figure and its numbers. Our style is in force while it is yielded."""
    own = OfRatings(Tables(tables_dir), ratings_name)
    for name in FIGURES:
        draw, labels = _DRAWERS[name]
        names = own.table("scores")[CONDITION], own.table(name)[labels]
        with journal_style({text for frame in names for text in frame.to_numpy().flat}):
            yield name, *draw(own)


def _attributes(own: OfRatings) -> Drawing:
    table = own.table("attributes")
    domains = table["domain"]
    informative = 1 < domains.nunique() <= MAX_GROUPS and (domains != table["attribute"]).any()
    table["group"] = domains if informative else ""
    figure = _grid(own, table, "attribute", "Spearman’s ρ")
    return figure, table.drop(columns="group")


def _domains(own: OfRatings) -> Drawing:
    table, conditions = own.table("domains"), own.conditions()
    measure = "Mean Spearman’s ρ"
    if table["rho"].isna().all():
        return notice("No domain has a defined correlation."), table
    shown = _with_sizes(table, "domain", "n_attributes")
    n_spaces = len(conditions.drop_duplicates(SPACE))
    if (
        n_spaces > len(COLOURS)
        or conditions["learner"].nunique() > MAX_PANELS
        or table["domain"].nunique() > MAX_DOT_ROWS
    ):
        return _grid(own, shown, "domain", measure), table
    shown = conditions.merge(shown)
    positions, rows = pd.factorize(shown["domain"])
    shown["row"], shown["panel"] = positions, shown["learner"]
    shown["series"] = _names(shown[SPACE])
    return dot_chart(shown, shorten(list(rows)), measure), table


def _categories(own: OfRatings) -> Drawing:
    table = own.table("categories")
    if table["rho"].isna().all():
        return _words(own)
    shown = _by_falling_mean(_with_sizes(table, "category", "n_words"), "category")
    return _grid(own, shown, "category", f"Mean {PER_WORD}"), table


def _words(own: OfRatings) -> Drawing:
    """Without categories, the spread over all words."""
    by_condition = own.table("words").groupby(CONDITION, sort=False)["rho"]
    shares = {f"percentile_{share}": share / 100 for share in (5, 25, 50, 75, 95)}
    columns = {name: by_condition.quantile(share) for name, share in shares.items()}
    table = pd.DataFrame({"n_words": by_condition.count()} | columns).reset_index()
    shown = own.conditions().merge(table)
    if not shown["n_words"].any():
        return notice("No word has a defined correlation across the attributes."), table
    models, keys = compact(shown["model"])
    names = _names(shown.assign(model=models)[CONDITION])
    figure = box_chart(shown[list(shares)], names, PER_WORD)
    notes = ["Median, quartiles, and 5th and 95th percentiles.", *own.left_out()]
    footnote(figure, notes + keys)
    return figure, table


def _entropy(own: OfRatings) -> Drawing:
    best = best_first(own.table("scores")).iloc[0]
    table = matching(own.table("entropy"), best, CONDITION)
    if table["predicted"].isna().all():
        return notice("No cluster has a defined entropy."), table
    table = table.sort_values(["predicted", "text"], kind="stable")
    notes = [
        f"Best condition: {condition_name(shorten(list(best[CONDITION])))}.",
        f"Mean over clusters: {number(table['predicted'].mean())} predicted, "
        f"{number(table['text'].mean())} text.",
        f"By chance, with clusters of the same sizes: {number(best['chance_entropy'])} predicted, "
        f"{number(best['text_chance_entropy'])} text.",
    ]
    rows = None
    if len(table) <= MAX_LABELLED_ROWS:
        rows = shorten(list(_with_sizes(table, "cluster", "n_words")["cluster"]))
    else:
        notes.append(f"{len(table):,} clusters. The CSV file names them.")
    series = {"Predicted vectors": list(table["predicted"]), "Text vectors": list(table["text"])}
    figure = bar_chart(series, rows, "Normalised entropy (lower is better)")
    footnote(figure, notes)
    return figure, table


def _grid(own: OfRatings, table: pd.DataFrame, key: str, measure: str) -> Figure:
    """A heat map of `key` by condition. Rows are gathered by the column `group`, if any."""
    conditions, notes = own.conditions(), own.left_out()
    table = table if "group" in table else table.assign(group="")
    groups = {group: position for position, group in enumerate(table["group"].unique())}
    labelled = (n_rows := table[key].nunique()) <= MAX_LABELLED_ROWS
    if not labelled:
        table = _by_falling_mean(table, key)
        notes.append(f"{n_rows:,} rows, one per {key}, by falling mean. The CSV file names them.")
    rows = table.drop_duplicates(key).sort_values(
        "group", key=lambda names: names.map(groups), kind="stable"
    )
    values = table.pivot(index=key, columns=HEADINGS, values="rho").reindex(
        index=rows[key], columns=pd.MultiIndex.from_frame(conditions)
    )
    models, keys = compact(conditions["model"])
    figure = heatmap(
        values.to_numpy(float),
        list(rows[key]) if labelled else None,
        list(rows["group"]),
        conditions.assign(model=models).to_numpy().tolist(),
        measure,
    )
    footnote(figure, notes + keys)
    return figure


def _names(parts: pd.DataFrame) -> list[str]:
    columns = [shorten(list(column)) for _, column in parts.items()]
    return [condition_name(row) for row in zip(*columns, strict=True)]


def _with_sizes(table: pd.DataFrame, key: str, size: str) -> pd.DataFrame:
    """Labels such as `animal (30)`, unless every size is 1."""
    sizes = table.groupby(key)[size].transform("max")
    if (sizes == 1).all():
        return table
    return table.assign(**{key: table[key] + " (" + sizes.map("{:,.0f}".format) + ")"})


def _by_falling_mean(table: pd.DataFrame, key: str) -> pd.DataFrame:
    means = table.groupby(key)["rho"].transform("mean")
    return table.loc[means.sort_values(ascending=False, kind="stable").index]


# Each figure is named after its table. Beside it are the columns that give its labels.
_DRAWERS: dict[str, tuple[Callable[[OfRatings], Drawing], list[str]]] = {
    "attributes": (_attributes, ["attribute", "domain"]),
    "domains": (_domains, ["domain"]),
    "categories": (_categories, ["category"]),
    "entropy": (_entropy, ["cluster"]),
}
