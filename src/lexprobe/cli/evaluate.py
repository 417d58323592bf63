"""`evaluate`."""

from itertools import groupby
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from lexprobe.cli.options import AsJson, Changes, Threads, Unpickle, Vectors, keywords
from lexprobe.cli.printing import interval_text, number_text, print_json

if TYPE_CHECKING:
    from lexprobe.tasks.benchmarks.comparison import Row


def evaluate(
    vectors: Vectors,
    benchmarks: Annotated[
        list[str], Argument(metavar="BENCHMARK...", help="A catalogue name, or a file of items.")
    ],
    as_json: AsJson = False,
    changes: Changes = None,
    threads: Threads = None,
    unpickle: Unpickle = False,
) -> None:
    """Score vectors on benchmarks, using the items whose words all have vectors.

    --set takes the settings of a benchmark, and the analysis's bootstrap, confidence and seed.
    """
    from lexprobe.api.evaluate import benchmark_rows

    rows, confidence = benchmark_rows(vectors, benchmarks, threads, unpickle, keywords(changes))
    if as_json:
        print_json(rows)
    else:
        _print_rows(rows, confidence)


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
