"""Word classes and dependency parses, beside the ids of a token store."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexprobe.runtime.arrays import Int32s

TAGS = (
    *("X", "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON"),
    *("PROPN", "PUNCT", "SCONJ", "SYM", "VERB"),
)
"""The word classes of Universal Dependencies. A break, or a word of unknown class, has X."""


@dataclass(frozen=True)
class Parses:
    """The token at position i depends on that at `i + heads[i]`, as `names[relations[i]]`.

    `heads[i]` is 0 for a root, a break or a token without a parse. The names are those of
    Universal Dependencies, such as `nsubj`, `nsubj:pass`, `obj`, `amod`, `obl`, `nmod` and `case`.
    `names[0]` is empty, and stands for no parse.
    """

    heads: Int32s
    relations: NDArray[np.uint16]
    names: list[str]


@dataclass(frozen=True)
class Annotation:
    """Each array has one entry for each of the store's `ids`. `tags` index `TAGS`."""

    tags: NDArray[np.uint8]
    parses: Parses | None
