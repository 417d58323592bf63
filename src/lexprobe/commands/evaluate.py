"""`lexprobe evaluate`."""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path

from lexprobe.commands.printing import interval_text, number_text, print_json
from lexprobe.commands.settings import all_but, settle
from lexprobe.commands.sources import source_of
from lexprobe.data import catalogue
from lexprobe.data.fetch import fetch_if_absent
from lexprobe.data.items.declared import catalogued_kinds, declared_kind
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.threads import available_threads
from lexprobe.spaces.words.lookup import passed_over
from lexprobe.spaces.words.notes import explain_entries
from lexprobe.spaces.words.spelling import open_spelt
from lexprobe.study.analysis import AnalysisSettings
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.study.spelling import SpellingSettings
from lexprobe.study.vectors import PRETRAINED
from lexprobe.tasks.benchmarks.comparison import Row
from lexprobe.tasks.benchmarks.score import needs_whole_space
from lexprobe.tasks.evaluate import evaluate as evaluate_space
from lexprobe.tasks.reading import read_items

ANALYSIS_KEYS = ("bootstrap", "confidence", "seed")


def evaluate(
    vectors: Path,
    sources: Sequence[str],
    as_json: bool,
    changes: Sequence[str],
    threads: int | None,
    unpickle: bool,
) -> None:
    each = [[one] if Path(one).is_file() else catalogue.spelt_out([one]) for one in sources]
    chosen = list(_benchmarks(list(dict.fromkeys(chain(*each))), changes))
    *_, spelling, analysis = chosen[0]
    benchmarks = [(name, read_items(one), one) for name, one, *_ in chosen]
    tables = [items.table(one.case) for _, items, one in benchmarks]
    is_whole = any(needs_whole_space(items, one) for _, items, one in benchmarks)
    space = open_spelt(vectors, spelling, None if is_whole else tables, unpickle=unpickle)
    threads = threads or available_threads()
    rows = []
    for (name, items, settings), table in zip(benchmarks, tables, strict=True):
        own = evaluate_space(
            space, items, settings, analysis, space_name=_name(vectors), name=name, threads=threads
        )
        taken = {word: entry for word, (entry, _) in passed_over(table, space).items()}
        rows += [row | {"entries": taken} if taken else row for row in own]
    if not any(row["n_covered"] for row in rows):
        words = tables[0].words
        raise UserError(
            f"{vectors} has vectors for no item of {', '.join(sources)} that can be scored "
            f"({', '.join(words[:3])}, ...). {explain_entries(space, words)}"
        )
    if as_json:
        print_json(rows)
    else:
        _print_rows(rows, analysis.confidence)


def _benchmarks(
    sources: list[str], changes: Sequence[str]
) -> Iterator[tuple[str, BenchmarkSettings, SpellingSettings, AnalysisSettings]]:
    """A data set is scored as every kind that it serves, unless one is asked for."""
    unused = [*all_but("analysis", AnalysisSettings, ANALYSIS_KEYS), "benchmark.corpus"]
    given = [source_of(source, "benchmark") for source in sources]
    stems = [one.get("dataset") or Path(one["path"]).stem for one in given]
    for source, own, stem in zip(sources, given, stems, strict=True):
        settings, spelling, analysis = settle(
            {
                "benchmark": (BenchmarkSettings, own),
                "vectors": (SpellingSettings, {}),
                "analysis": (AnalysisSettings, {}),
            },
            changes,
            unused,
            settable=["kind"],
        )
        kinds = [settings.kind]
        if settings.dataset:
            declared_kind(settings)  # refuses a wrong one before any download
            kinds = kinds if settings.kind else list(catalogued_kinds(settings.dataset))
            fetch_if_absent(settings.dataset)
        name = stem if stems.count(stem) == 1 else source
        for kind in kinds:
            yield name, settings.model_copy(update={"kind": kind}), spelling, analysis


def _name(vectors: Path) -> str:
    """A study's space is known by its place, `spaces/<corpus>/<model>`."""
    place = vectors.absolute()
    corpus = place.parent.name if place.parent.parent.name == "spaces" else PRETRAINED
    return f"{corpus}/{place.name}"


def _print_rows(rows: list[Row], confidence: float) -> None:
    header = ["method", "subset", "metric", "score", f"{100 * confidence:g}% interval", "chance"]
    header += ["p", "items", "lecture"]
    blocks = []
    for (name, kind), group in groupby(rows, lambda row: (row["benchmark"], row["kind"])):
        own = list(group)
        columns = [c for c in zip(header, *map(_cells, own), strict=True) if any(c[1:])]
        aligned = [
            [(str.ljust if c[0] in header[:3] else str.rjust)(x, max(map(len, c))) for x in c]
            for c in columns
        ]
        lines = ["  " + "  ".join(line).rstrip() for line in zip(*aligned, strict=True)]
        notes = {row["lecture_note"]: row["lecture"] for row in own if row["lecture_note"]}
        lines += [f"  Lecture's {figure:.3f}: {note}." for note, figure in notes.items()]
        blocks.append("\n".join([f"{name} ({kind})", *lines]))
    print("\n\n".join(blocks))


def _cells(row: Row) -> list[str]:
    return [
        *(row[key] for key in ("method", "subset", "metric")),
        number_text(row["score"]),
        interval_text(row["low"], row["high"]),
        number_text(row["chance"], undefined=""),
        number_text(row["p"], ".2g", undefined=""),
        f"{row['n_used']} of {row['n_total']}",
        number_text(row["lecture"], undefined=""),
    ]
