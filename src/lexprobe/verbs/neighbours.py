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
    from lexprobe.spaces.lookup import find_entry
    from lexprobe.spaces.neighbours import neighbours
    from lexprobe.spaces.open import open_space

    space = open_space(vectors, unpickle=unpickle)
    is_asked = bool(kind or type_name or phrases or changes)
    if not is_asked and (len(word.split()) < 2 or find_entry(word, space) is not None):
        found = neighbours(space, word, n)
    else:
        from lexprobe.commands.compose import composer_for
        from lexprobe.compose.typed import phrase_neighbours

        composer = composer_for(space, kind or "additive", changes or [], phrases)
        found = phrase_neighbours(composer, word, n, type_name or "")
    for other, similarity in found:
        print(f"{other}\t{similarity:.3f}")
