"""`neighbours`."""

from typing import Annotated

from typer import Argument, Option, Typer

from lexprobe.verbs.options import Unpickle, Vectors

app = Typer()


@app.command()
def neighbours(
    vectors: Vectors,
    word: Annotated[str, Argument(metavar="WORD", help="Normalised as the corpus's words were.")],
    n: Annotated[int, Option("-n", min=1, metavar="N", help="How many to show.")] = 10,
    unpickle: Unpickle = False,
) -> None:
    """Show the words nearest to a word, with their cosines."""
    from lexprobe.spaces.neighbours import neighbours
    from lexprobe.spaces.open import open_space

    for other, cosine in neighbours(open_space(vectors, unpickle=unpickle), word, n):
        print(f"{other}\t{cosine:.3f}")
