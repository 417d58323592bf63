"""The neighbours of a phrase that a user typed."""

import numpy as np

from lexprobe.compose.mixtures import unit_or_nan
from lexprobe.compose.phrases.composer import Composer
from lexprobe.compose.phrases.phrase_types import type_of
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.progress import log
from lexprobe.spaces.similarity import measure_of
from lexprobe.spaces.words.neighbours import nearest, row_of


def phrase_neighbours(
    composer: Composer, phrase: str, n: int, type_name: str = ""
) -> list[tuple[str, float]]:
    """The `n` words nearest to the composed phrase, other than its own words."""
    space, words = composer.space, phrase.split()
    if len(words) < 2:
        raise UserError(f"Composing takes two words or more, but the phrase is '{phrase}'.")
    phrase_type = type_of(type_name, len(words))
    rows, problems = {}, []
    for word in dict.fromkeys(words):
        try:
            rows[word] = row_of(space, word)
        except UserError as error:
            problems.append(str(error))
    if problems:
        raise UserError("\n".join(problems))
    own = [rows[word] for word in words]
    vector = composer.compose(phrase_type, np.array([own]), measure_of(space))[0]
    fit = composer.fits.get(phrase_type)
    if fit and not fit.n_examples:
        raise UserError(
            f"The corpus has no phrases of the type {phrase_type.name} to fit this model to. "
            "Give another --type, or use --compose additive."
        )
    if fit and fit.functions and own[phrase_type.functor] not in fit.functions.examples_of:
        log.warning(
            "'%s' has no %s phrases to learn a function from, so only the prior applies.",
            *(words[phrase_type.functor], phrase_type.name),
        )
    if np.isnan(vector).any():
        raise UserError(f"'{phrase}' composes to a vector of zeros. Use --compose additive.")
    if measure_of(space) == "cosine":
        vector = unit_or_nan(vector)  # or the product of many words may be too small for float32
    return nearest(space, vector.astype(np.float32), n, own)
