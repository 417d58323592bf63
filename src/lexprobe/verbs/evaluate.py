"""`evaluate`."""

from typing import Annotated

from typer import Argument, Typer

from lexprobe.verbs.options import AsJson, Changes, Threads, Unpickle, Vectors

app = Typer()


@app.command()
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
    from lexprobe.commands.evaluate import evaluate

    evaluate(vectors, benchmarks, as_json, changes or [], threads, unpickle)
