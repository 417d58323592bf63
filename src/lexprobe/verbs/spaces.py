"""Commands that make, show and write spaces."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from lexprobe.verbs.options import Changes, Threads, Unpickle, Vectors

app = Typer()


@app.command()
def train(
    corpus: Annotated[
        list[str], Argument(metavar="CORPUS", help="Files, folders, globs or catalogue names.")
    ],
    out: Annotated[Path, Option(metavar="DIR", help="The space's folder.")],
    model: Annotated[
        str, Option(metavar="KIND", help="sgns, glove, or ppmi (also named count).")
    ] = "sgns",
    changes: Changes = None,
    threads: Threads = None,
) -> None:
    """Train word vectors on text.

    --set takes the settings of the corpus and the model. After an interruption, the same command
    goes on from the last finished epoch.
    """
    from lexprobe.commands.train import train

    train(corpus, model, out, changes or [], threads)


@app.command()
def contexts(
    space: Annotated[Path, Argument(metavar="SPACE", help="A space with `reduction: none`.")],
    word: Annotated[str, Argument(metavar="WORD", help="Normalised as the corpus's words were.")],
    n: Annotated[int, Option("-n", min=1, metavar="N", help="How many to show.")] = 10,
) -> None:
    """Show the contexts that have the most weight for a word, with their weights."""
    from lexprobe.spaces.open import open_space
    from lexprobe.spaces.words.neighbours import top_contexts

    for context, weight in top_contexts(open_space(space), word, n):
        print(f"{context}\t{weight:.3f}")


@app.command()
def export(
    vectors: Vectors,
    file: Annotated[Path, Argument(metavar="FILE", help="Its name decides the format.")],
    unpickle: Unpickle = False,
) -> None:
    """Write vectors for other programs.

    FILE.bin is word2vec's binary format, FILE.kv is gensim's own, and any other name is word2vec's
    text. A further .gz, .bz2, .xz or .zst compresses. An existing FILE is replaced only if it
    is an earlier export of yours.
    """
    from lexprobe.commands.places import export_to
    from lexprobe.spaces.files.export import export_space
    from lexprobe.spaces.open import open_space

    export_to(file, [vectors], lambda to: export_space(open_space(vectors, unpickle=unpickle), to))
