"""`lexprobe probe`."""

import json
import math
from collections.abc import Sequence
from pathlib import Path

from lexprobe.commands.inputs import (
    get_ratings,
    log_missing,
    mapping_settings,
    open_for,
    ratings_files,
)
from lexprobe.commands.places import check_file
from lexprobe.probe.single import Probe, probe_space
from lexprobe.runtime.threads import available_threads

ANALYSIS_KEYS = ("bootstrap", "confidence", "widen_intervals", "permutations", "seed")


def probe(
    vectors: Path,
    source: str,
    kind: str,
    out: Path | None,
    as_json: bool,
    changes: Sequence[str],
    threads: int | None,
    unpickle: bool,
) -> None:
    learner, ratings_settings, analysis = mapping_settings(kind, source, changes, ANALYSIS_KEYS)
    if out:
        for name in ("predictions.csv", "attributes.csv"):
            check_file(out / name, inputs=[vectors, *ratings_files(ratings_settings)])
    ratings = get_ratings(ratings_settings)
    space = open_for(ratings.words, vectors, unpickle)
    result = probe_space(
        space, ratings, learner, analysis, name=str(vectors), threads=threads or available_threads()
    )
    if out:
        result.save(out)
    summary = result.summary()
    log_missing(summary["missing"], "rated words")
    if as_json:
        print(json.dumps(summary, indent=2, ensure_ascii=False, allow_nan=False))
    else:
        _print_scores(result, kind, analysis.confidence)


def _print_scores(result: Probe, kind: str, confidence: float) -> None:
    table, summary = result.attributes, result.summary()
    width = max(len("attribute"), *map(len, table["attribute"]))
    has_tests = table["q"].notna().any()
    level = f"{100 * confidence:g}% interval"
    print(f"{'attribute':<{width}}  {'rho':>9}  {level:>16}{'       q' if has_tests else ''}")
    for row in table.to_dict("records"):
        q = "" if math.isnan(row["q"]) else f"{row['q']:.3f}"
        score = f"{_rho(row['rho']):>9}  {_interval(row['low'], row['high']):>16}"
        print(f"{row['attribute']:<{width}}  {score}  {q:>6}  {row['note']}".rstrip())
    score = f"{_rho(summary['rho'])} {_interval(summary['low'], summary['high'])}".rstrip()
    print(
        f"\nMean rho by {kind}: {score}, over {summary['n_attributes']} attributes and "
        f"{summary['n_words']} of {summary['n_rated']} rated words."
    )


def _rho(value: float | None) -> str:
    return "undefined" if value is None or math.isnan(value) else f"{value:.3f}"


def _interval(low: float | None, high: float | None) -> str:
    return "" if low is None or math.isnan(low) else f"[{low:.3f}, {high:.3f}]"
