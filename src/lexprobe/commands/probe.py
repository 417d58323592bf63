"""`lexprobe probe`."""

from collections.abc import Sequence
from pathlib import Path

from lexprobe.commands.inputs import log_missing
from lexprobe.commands.mapping import get_ratings, mapping_settings, ratings_files
from lexprobe.commands.places import check_file
from lexprobe.commands.printing import interval_text, number_text, print_json
from lexprobe.runtime.threads import available_threads
from lexprobe.spaces.words.lookup import rated_words
from lexprobe.spaces.words.spelling import open_spelt
from lexprobe.tasks.ratings.single import Probe, probe_space

ANALYSIS_KEYS = ("bootstrap", "confidence", "widen_intervals", "permutations", "seed")
_SCORES_HEADER = b"attribute,domain,n_words,"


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
    learner, ratings_settings, spelling, analysis = mapping_settings(
        kind, source, changes, ANALYSIS_KEYS
    )
    if out:
        inputs, scores = [vectors, *ratings_files(ratings_settings)], out / "attributes.csv"
        for file in (out / "predictions.csv", scores):
            check_file(file, inputs, _SCORES_HEADER, shown_by=scores)
        check_file(out / "entries.csv", inputs, b"word,entry\n")
    ratings = get_ratings(ratings_settings)
    space = open_spelt(vectors, spelling, [rated_words(ratings)], unpickle=unpickle)
    result = probe_space(
        space, ratings, learner, analysis, name=str(vectors), threads=threads or available_threads()
    )
    if out:
        result.save(out)
    summary = result.summary()
    log_missing(summary["missing"], "rated words")
    if as_json:
        print_json(summary)
    else:
        _print_scores(result, kind, analysis.confidence)


def _print_scores(result: Probe, kind: str, confidence: float) -> None:
    table, summary = result.attributes, result.summary()
    width = max(len("attribute"), *map(len, table["attribute"]))
    has_tests = table["q"].notna().any()
    level = f"{100 * confidence:g}% interval"
    print(f"{'attribute':<{width}}  {'rho':>9}  {level:>16}{'       q' if has_tests else ''}")
    for row in table.to_dict("records"):
        q = number_text(row["q"], undefined="")
        score = f"{number_text(row['rho']):>9}  {interval_text(row['low'], row['high']):>16}"
        print(f"{row['attribute']:<{width}}  {score}  {q:>6}  {row['note']}".rstrip())
    interval = interval_text(summary["low"], summary["high"])
    score = f"{number_text(summary['rho'])} {interval}".rstrip()
    print(
        f"\nMean rho by {kind}: {score}, over {summary['n_attributes']} attributes and "
        f"{summary['n_words']} of {summary['n_rated']} rated words."
    )
