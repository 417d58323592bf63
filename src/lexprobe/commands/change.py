"""`lexprobe change`."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import pandas as pd

from lexprobe.commands.places import check_file, check_space_folder
from lexprobe.commands.printing import interval_text, number_text, print_json
from lexprobe.commands.settings import model_named, settle
from lexprobe.commands.sources import names_among
from lexprobe.data.files import list_files
from lexprobe.runtime.resume import resumable_folder
from lexprobe.runtime.scratch import scratch_folder
from lexprobe.runtime.threads import available_threads
from lexprobe.spaces.space import Space
from lexprobe.spaces.words.lookup import find_typed
from lexprobe.stats.significance import FALSE_DISCOVERY_RATE
from lexprobe.study.change import SIDES, Comparison
from lexprobe.study.corpora import CorpusSettings
from lexprobe.tasks.change.columns import TABLES
from lexprobe.tasks.change.corpora import compare_corpora
from lexprobe.tasks.change.tables import ChangeTables, broader_and_narrower

N_SHOWN = 15
_HEADERS = {
    "moved.csv": rb"word,[^\n]*,excess,",
    "breadth.csv": rb"word,[^\n]*,broadening,",
    "summary.csv": b"(tested,)?unit,n_tokens_a,",
}


def change(
    sources: Sequence[str],
    kind: str,
    out: Path | None,
    as_json: bool,
    changes: Sequence[str],
    threads: int | None,
) -> None:
    a, b, model, settings = settle(
        {
            "a": (CorpusSettings, _source(sources[0])),
            "b": (CorpusSettings, _source(sources[1])),
            "model": (model_named(kind), {}),
            "change": (Comparison, {}),
        },
        changes,
    )
    if out:
        _check_out(out, [file for entry in (*a.path, *b.path) for file in list_files(entry)])
    with _work_folder(out) as work:
        found = compare_corpora(a, b, model, settings, work, threads=threads or available_threads())
        if out:
            from lexprobe.tasks.change.figure import draw_change

            found.save(out, out / "aligned")
            draw_change(found.tables, out / "change")
    if as_json:
        tables = {name: getattr(found.tables, name).to_dict("records") for name in TABLES}
        print_json(tables.pop("summary")[0] | tables)
    else:
        _print(found.tables, found.aligned[0], settings)


def _source(argument: str) -> dict[str, str]:
    return {"dataset" if names_among([argument], "corpus") else "path": argument}


def _check_out(out: Path, texts: list[str]) -> None:
    inputs = [*map(Path, texts)]
    for name, header in _HEADERS.items():
        check_file(out / name, inputs, header)
    for name in ("change.png", "change.pdf"):
        check_file(out / name, inputs, _HEADERS["summary.csv"], shown_by=out / "summary.csv")
    for side in SIDES:
        check_space_folder(out / "aligned" / side, texts)


def _work_folder(out: Path | None) -> AbstractContextManager[Path]:
    """Beside an output, it stays after a kill, Ctrl-C or a full disk, for the next run to use."""
    if out is None:
        return scratch_folder()
    beside = out.resolve().with_name(f".{out.resolve().name}.change")
    return resumable_folder(beside, f"Another run is writing {out}. Wait for it.")


def _print(tables: ChangeTables, space: Space, settings: Comparison) -> None:
    summary = tables.summary.iloc[0]
    start = (
        f"Compared {summary['n_compared']:,} words. Their median distance is "
        f"{summary['median_distance']:.3f}"
    )
    if tables.tested:
        print(
            f"{start}, and {summary['median_expected']:.3f} between random splits of "
            f"{summary['unit']}s.\nDiscoveries are at q <= {FALSE_DISCOVERY_RATE:g}, with "
            f"{100 * settings.confidence:g}% intervals."
        )
        _print_words("Moved beyond the control", tables.leading(), "excess")
    else:
        print(f"{start}.\n{tables.why_untested()}")
        _print_words("Furthest apart for their frequency", tables.leading()[:N_SHOWN], "excess")
    moved = tables.moved
    asked = moved[moved["word"].isin([find_typed(word, space) for word in settings.words])]
    if not asked.empty:
        _print_words("Asked for", asked, "excess", len(asked))
    if tables.tested:
        broader, narrower = broader_and_narrower(tables.breadth)
        _print_words("Broader in b", broader, "broadening")
        _print_words("Narrower in b", narrower, "broadening")


def _print_words(title: str, table: pd.DataFrame, score: str, n: int = N_SHOWN) -> None:
    print(f"\n{title}: {len(table):,}")
    rows = table.head(n).to_dict("records")
    width = max((len(row["word"]) for row in rows), default=0)
    for row in rows:
        numbers = f"{number_text(row[score]):>6}"
        if interval := interval_text(row["low"], row["high"]):
            numbers += f" {interval}  q = {number_text(row['q'], '.2g')}"
        print(f"  {row['word']:<{width}}  {numbers}")
        for side in SIDES:
            if neighbours := row.get(f"neighbours_{side}"):
                print(f"    {side}: {neighbours}")
