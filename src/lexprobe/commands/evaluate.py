"""`lexprobe evaluate`."""

import json
import math
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path

from lexprobe.commands.settings import settle, source_of
from lexprobe.corpus.normalise import lookup_forms
from lexprobe.data import catalogue
from lexprobe.data.benchmark_sources import catalogued_kinds
from lexprobe.report.names import interval, number
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.threads import available_threads
from lexprobe.spaces.open import open_space
from lexprobe.study.analysis import AnalysisSettings
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.study.vectors import PRETRAINED
from lexprobe.tasks.benchmark_tables import Row
from lexprobe.tasks.evaluate import evaluate as evaluate_space
from lexprobe.tasks.reading import read_items
from lexprobe.tasks.scoring import needs_whole_space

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
    benchmarks = [(name, read_items(one), one, analysis) for name, one, analysis in chosen]
    wanted = None
    if not vectors.is_dir() and not any(needs_whole_space(*one[1:3]) for one in benchmarks):
        words = {word for _, items, *_ in benchmarks for word in items.words}
        wanted = {form for word in words for form in lookup_forms(word, None)}
    space, threads = open_space(vectors, wanted, unpickle=unpickle), threads or available_threads()
    rows = []
    for name, items, settings, analysis in benchmarks:
        rows += evaluate_space(
            space, items, settings, analysis, space_name=_name(vectors), name=name, threads=threads
        )
    if not any(row["n_covered"] for row in rows):
        examples = ", ".join(benchmarks[0][1].words[:3])
        raise UserError(
            f"{vectors} has vectors for no item of {', '.join(sources)} that can be scored. "
            f"Check that it holds words such as {examples}, in that language and spelling."
        )
    if as_json:
        plain = [{k: None if _is_nan(v) else v for k, v in row.items()} for row in rows]
        print(json.dumps(plain, indent=2, ensure_ascii=False, allow_nan=False))
    else:
        _print_rows(rows, chosen[0][2].confidence)


def _benchmarks(
    sources: list[str], changes: Sequence[str]
) -> Iterator[tuple[str, BenchmarkSettings, AnalysisSettings]]:
    """A data set is scored as every kind that it serves, unless one is asked for."""
    unused = [f"analysis.{k}" for k in AnalysisSettings.model_fields if k not in ANALYSIS_KEYS]
    unused.append("benchmark.corpus")
    given = [source_of(source, "benchmark") for source in sources]
    stems = [one.get("dataset") or Path(one["path"]).stem for one in given]
    for source, own, stem in zip(sources, given, stems, strict=True):
        settings, analysis = settle(
            {"benchmark": (BenchmarkSettings, own), "analysis": (AnalysisSettings, {})},
            changes,
            unused,
            settable=["kind"],
        )
        kinds = [settings.kind]
        if settings.dataset:
            kinds = kinds if settings.kind else list(catalogued_kinds(settings.dataset))
            if catalogue.find(settings.dataset) is None:
                from lexprobe.data.fetch import fetch

                fetch(settings.dataset)
        name = stem if stems.count(stem) == 1 else source
        for kind in kinds:
            yield name, settings.model_copy(update={"kind": kind}), analysis


def _name(vectors: Path) -> str:
    """A study's space is known by its place, `spaces/<corpus>/<model>`."""
    place = vectors.absolute()
    corpus = place.parent.name if place.parent.parent.name == "spaces" else PRETRAINED
    return f"{corpus}/{place.name}"


def _is_nan(value: object) -> bool:
    return isinstance(value, float) and math.isnan(value)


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
        lines += [f"  Lecture's {number(figure)}: {note}." for note, figure in notes.items()]
        blocks.append("\n".join([f"{name} ({kind})", *lines]))
    print("\n\n".join(blocks).replace("−", "-"))


def _cells(row: Row) -> list[str]:
    return [
        *(row[key] for key in ("method", "subset", "metric")),
        "undefined" if math.isnan(row["score"]) else number(row["score"]),
        interval(row["low"], row["high"]),
        "" if math.isnan(row["chance"]) else number(row["chance"]),
        "" if math.isnan(row["p"]) else f"{row['p']:.2g}",
        f"{row['n_used']} of {row['n_total']}",
        "" if math.isnan(row["lecture"]) else number(row["lecture"]),
    ]
