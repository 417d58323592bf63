"""`lexprobe neighbours`."""

from collections.abc import Sequence
from pathlib import Path

from lexprobe.spaces.lookup import find_entry
from lexprobe.spaces.neighbours import neighbours
from lexprobe.spaces.open import open_space


def show_neighbours(
    vectors: Path,
    word: str,
    n: int,
    kind: str | None,
    type_name: str | None,
    phrases: Path | None,
    changes: Sequence[str],
    unpickle: bool,
) -> None:
    space = open_space(vectors, unpickle=unpickle)
    asks_to_compose = bool(kind or type_name or phrases or changes)
    if not asks_to_compose and (len(word.split()) < 2 or find_entry(word, space) is not None):
        found = neighbours(space, word, n)
    else:  # a single word is spared these imports
        from lexprobe.commands.compose import composer_for
        from lexprobe.compose.neighbours import phrase_neighbours

        composer = composer_for(space, kind or "additive", changes, phrases)
        found = phrase_neighbours(composer, word, n, type_name or "")
    for other, similarity in found:
        print(f"{other}\t{similarity:.3f}")
