"""`change`, `coherence` and `cohesion`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from lexprobe.verbs.options import AsJson, Changes, Threads, Unpickle, Vectors, WordList

app = Typer()


@app.command()
def change(
    a: Annotated[
        str, Argument(metavar="A", help="The earlier corpus: a file, folder, glob or name.")
    ],
    b: Annotated[str, Argument(metavar="B", help="The later corpus.")],
    model: Annotated[str, Option(metavar="KIND", help="sgns, glove or ppmi.")] = "ppmi",
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Write tables, a figure and aligned spaces here.")
    ] = None,
    as_json: AsJson = False,
    changes: Changes = None,
    threads: Threads = None,
) -> None:
    """Find the words whose meaning moved, broadened or narrowed between two corpora.

    --set takes the settings of the corpora, the model and the change. Write `a.min_count` for one
    corpus alone. With --out, the same command goes on after an interruption.
    """
    from lexprobe.commands.change import change

    change([a, b], model, out, as_json, changes or [], threads)


@app.command()
def coherence(
    vectors: Vectors,
    texts: Annotated[list[str], Argument(metavar="TEXT", help="Files, folders or globs.")],
    as_json: AsJson = False,
    changes: Changes = None,
    threads: Threads = None,
    unpickle: Unpickle = False,
) -> None:
    """Test whether a text's adjacent sentences are more alike than in shuffled order.

    --set takes unit, weights, permutations, confidence and seed, and the texts' format, encoding
    and text_field.
    """
    from lexprobe.commands.coherence import show_coherence

    show_coherence(vectors, texts, as_json, changes or [], threads, unpickle)


@app.command()
def cohesion(
    vectors: Vectors,
    words: Annotated[list[str] | None, Argument(metavar="WORD", help="The list.")] = None,
    word_list: WordList = None,
    prefix: Annotated[
        str | None, Option(metavar="LETTERS", help="Take all words that begin so, such as gl.")
    ] = None,
    suffix: Annotated[
        str | None, Option(metavar="LETTERS", help="Take all words that end so, such as ump.")
    ] = None,
    as_json: AsJson = False,
    changes: Changes = None,
    unpickle: Unpickle = False,
) -> None:
    """Test whether a list's words are more alike than random words of the same frequencies.

    Forms of one word, such as glow and glowing, count once. --set takes merge, match, language,
    permutations, confidence and seed.
    """
    from lexprobe.commands.cohesion import show_cohesion

    show_cohesion(vectors, words or [], word_list, prefix, suffix, as_json, changes or [], unpickle)
