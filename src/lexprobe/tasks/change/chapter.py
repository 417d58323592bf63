"""The report on semantic change."""

import pandas as pd

from lexprobe.report.chapter import Chapter, Record
from lexprobe.report.listings import Listing, listing
from lexprobe.report.wording import counted, listed, number
from lexprobe.stats.significance import FALSE_DISCOVERY_RATE
from lexprobe.study.change import ChangeSettings
from lexprobe.tasks.change.tables import ChangeTables, broader_and_narrower

N_EXAMPLES = 5
REFERENCES = {
    "Sagi et al., 2009": "Sagi, E., Kaufmann, S., & Clark, B. (2009). Semantic density analysis: "
    "Comparing word meaning across time and phonetic space. Proceedings of the Workshop on "
    "Geometrical Models of Natural Language Semantics, 104–111.",
    "Schönemann, 1966": "Schönemann, P. H. (1966). A generalized solution of the orthogonal "
    "Procrustes problem. Psychometrika, 31, 1–10.",
    "Smyth, 2004": "Smyth, G. K. (2004). Linear models and empirical Bayes methods for assessing "
    "differential expression in microarray experiments. Statistical Applications in Genetics and "
    "Molecular Biology, 3, 3.",
}


def chapter(record: Record) -> Chapter | None:
    if not record.study.change:
        return None
    findings, listings, methods, figures = [], [], [], {}
    for name, settings in record.study.change.items():
        tables = ChangeTables.load(record.tables / "change" / name)
        findings += _findings(settings, tables)
        listings += _listings(name, tables)
        methods += _methods(settings, tables)
        figures[record.figures / "change" / name / "change.png"] = _caption(settings, tables)
    return Chapter("change", "Semantic change", findings, listings, figures, [methods], REFERENCES)


def _findings(settings: ChangeSettings, tables: ChangeTables) -> list[str]:
    summary, (a, b) = tables.summary.iloc[0], settings.corpora
    start = (
        f"From {a} to {b}, by {settings.model}, {counted(summary['n_compared'], 'word')} could be "
        "compared."
    )
    if not tables.tested:
        return [
            f"{start} Their median cosine distance was {number(summary['median_distance'])}. "
            + tables.why_untested().replace("`", "")
        ]
    broader, narrower = broader_and_narrower(tables.breadth)
    return [
        f"{start} Of these, {_examples(tables.leading())} moved further than between "
        f"random splits, at a false discovery rate of {FALSE_DISCOVERY_RATE:.0%}. The median "
        f"cosine distance was {number(summary['median_distance'])}, where random splits gave "
        f"{number(summary['median_expected'])}.",
        f"In {b}, {_examples(broader)} broadened and {_examples(narrower)} narrowed. The median "
        f"word’s spread changed by {number(summary['median_broadening'])}, which reflects how "
        "varied the two corpora are.",
    ]


def _examples(found: pd.DataFrame) -> str:
    if found.empty:
        return "no word"
    words = listed(f"“{word}”" for word in found["word"][:N_EXAMPLES])
    return f"{counted(len(found), 'word')} ({'led by ' * (len(found) > N_EXAMPLES)}{words})"


def _listings(name: str, tables: ChangeTables) -> list[Listing]:
    shown = tables.moved[tables.moved["neighbours_a"] != ""]
    breadth = tables.breadth.sort_values("p", kind="stable")
    parts = {
        "moved": ("the words furthest apart, with their neighbours", shown),
        "breadth": ("the spread of each word’s contexts", breadth),
        "summary": ("corpora and coverage", tables.summary.drop(columns="tested")),
    }
    return [
        listing(f"change-{name}-{key}", f"{name}: {title}", table, f"change/{name}/{key}")
        for key, (title, table) in parts.items()
    ]


def _caption(settings: ChangeSettings, tables: ChangeTables) -> str:
    a, b = settings.corpora
    if not tables.tested:
        return (
            f"Each word’s distance from itself between {a} and {b}, against its frequency. The "
            "words furthest above the line are named, but none was tested."
        )
    return (
        f"Left: each word’s distance from itself between {a} and {b}, against its frequency. The "
        "line is the median that random splits give. Right: the words whose contexts broadened and "
        f"narrowed most from {a} to {b}, with {100 * settings.confidence:g}% intervals."
    )


def _methods(settings: ChangeSettings, tables: ChangeTables) -> list[str]:
    summary, (a, b) = tables.summary.iloc[0], settings.corpora
    unit = summary["unit"] if tables.tested else "passage"
    measures = [
        f"To measure change from {a} to {b}, we normalised and centred their {settings.model} "
        "spaces, aligned them by orthogonal Procrustes (Schönemann, 1966) on the "
        f"{summary['n_anchors']:,} most frequent shared words, and took the cosine distance of "
        f"each word seen at least {settings.min_occurrences} times in both.",
        "Following Sagi et al. (2009), a word’s spread was one minus the mean cosine of the "
        f"context vectors of up to {settings.max_occurrences:,} occurrences, over pairs from "
        f"different {unit}s; a context vector summed {counted(settings.context_window, 'word')} on "
        "each side, weighted by smooth inverse frequency (Arora et al., 2017), in a space trained "
        "on both corpora.",
    ]
    if unit == "paragraph":
        measures.append("In plain text, a paragraph here is all that lies between two blank lines.")
    if not tables.tested:
        return [*measures, "The corpora held too few separate texts for a test of either measure."]
    return [
        *measures,
        f"As a control, the {unit}s of both corpora were dealt at random into two corpora of the "
        f"same sizes, each with {a} and {b} in the same proportions, {settings.splits} times. Each "
        "distance was compared with the control’s for that word at its frequency by a one-sided "
        "moderated t-test (Smyth, 2004). The intervals of the spreads come from a jackknife over "
        f"groups of {unit}s.",
        "Both sets of p-values were adjusted over words (Benjamini & Hochberg, 1995).",
    ]
