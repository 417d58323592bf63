"""`neighbours`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from lexprobe.verbs.options import Changes, Unpickle, Vectors

app = Typer()

Word = Annotated[
    str,
    Argument(
        metavar="WORD",
        help='A word, or a phrase such as "red moon". Normalised as the corpus\'s words were.',
    ),
]
Model = Annotated[
    str | None,
    Option(
        "--compose",
        metavar="KIND",
        help="additive, weighted, multiplicative or lexical_function. By default a phrase is "
        "added up, unless the space has it as one entry.",
    ),
]
TypeName = Annotated[
    str | None,
    Option(
        "--type",
        metavar="TYPE",
        help="adjective_noun (the default for two words), noun_noun, verb_object, subject_verb, "
        "subject_verb_object or other.",
    ),
]
Phrases = Annotated[
    Path | None,
    Option(metavar="DIR", help="For a fitted model: the space's folder in a study's phrases/."),
]


@app.command()
def neighbours(
    vectors: Vectors,
    word: Word,
    n: Annotated[int, Option("-n", min=1, metavar="N", help="How many to show.")] = 10,
    kind: Model = None,
    type_name: TypeName = None,
    phrases: Phrases = None,
    changes: Changes = None,
    unpickle: Unpickle = False,
) -> None:
    """Show the words nearest to a word or phrase, with their similarities."""
    from lexprobe.commands.neighbours import show_neighbours

    show_neighbours(vectors, word, n, kind, type_name, phrases, changes or [], unpickle)
