"""A word's nearest neighbours, and its strongest contexts."""

import difflib
from collections.abc import Collection

import numpy as np

from lexprobe.runtime.arrays import Float32s, Floats, Ints
from lexprobe.runtime.errors import UserError
from lexprobe.spaces.similarity import measure_of, similarities_to
from lexprobe.spaces.space import Space
from lexprobe.spaces.words.lookup import find_typed
from lexprobe.spaces.words.notes import setting_for, some_entries


def neighbours(space: Space, word: str, n: int) -> list[tuple[str, float]]:
    """The `n` other words most like a word, by the space's own measure, best first."""
    row = row_of(space, word)
    if not space.vectors[row].any():  # a value in a table of features
        raise UserError(f"'{word}' has only zeros, which give no direction to find neighbours in.")
    return nearest(space, space.vectors[row], n, [row])


def nearest(
    space: Space, vector: Float32s, n: int, exclude: Collection[int] = ()
) -> list[tuple[str, float]]:
    """The `n` words most like a vector of `space.dim` numbers, other than the rows `exclude`.

    Ties go to the earlier row.
    """
    scores = similarities_to(space, vector[None], measure_of(space))[0]
    scores[list(exclude)] = np.nan
    return [(space.words[row], float(scores[row])) for row in _highest(scores, n)]


def top_contexts(space: Space, word: str, n: int) -> list[tuple[str, float]]:
    """The `n` contexts that have the most weight in a word's row of a sparse space."""
    if not (matrix := space.matrix).is_sparse:
        raise UserError(
            "The dimensions of these vectors are not contexts. To read a word's contexts, train a "
            "count model with `reduction: none`."
        )
    columns, weights = matrix.cells(row_of(space, word))
    return [(matrix.contexts[columns[at]], float(weights[at])) for at in _highest(weights, n)]


def row_of(space: Space, word: str) -> int:
    """The row of a typed word, or an error that suggests another."""
    if (entry := find_typed(word, space)) is not None:
        return space.rows[entry]
    if (setting := setting_for(space)) or not (close := _closest_entry(space, word)):
        advice = f"{some_entries(space)} {setting or 'Try a more common word.'}"
    else:
        advice = f"Did you mean '{close}'?"
    raise UserError(f"'{word}' has no vector among these {len(space.words):,} words. {advice}")


def _closest_entry(space: Space, word: str) -> str | None:
    """In spelling, whatever its letter case. Of `Hund` and `hund`, the earlier."""
    start, alike = word[:1].lower(), dict[str, str]()
    for row, other in enumerate(space.words):
        if other[:1].lower() == start and abs(len(other) - len(word)) <= 2 and space.has(row):
            alike.setdefault(other.lower(), other)
    close = difflib.get_close_matches(word.lower(), alike, n=1, cutoff=0.75)
    return alike[close[0]] if close else None


def _highest(scores: Floats | Float32s, n: int) -> Ints:
    places = np.flatnonzero(~np.isnan(scores))
    if 0 < n < len(places):
        places = places[scores[places] >= np.partition(scores[places], -n)[-n]]
    return places[np.argsort(-scores[places], kind="stable")[: max(n, 0)]]
