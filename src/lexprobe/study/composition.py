"""Settings of a study's `composition:` key."""

from typing import Annotated, Literal

from pydantic import Field

from lexprobe.study.settings import Settings


class AdditiveSettings(Settings):
    """The sum of the words' vectors."""

    kind: Literal["additive"] = "additive"
    normalise: bool = False
    """Bring each word's vector to length 1 first, so that no word outweighs another."""


class MultiplicativeSettings(Settings):
    """The product of the words' vectors, dimension by dimension."""

    kind: Literal["multiplicative"] = "multiplicative"


class WeightedSettings(Settings):
    """A weighted sum of the words' vectors."""

    kind: Literal["weighted"] = "weighted"
    weights: tuple[float, float] | None = None
    """The weights of a dependent and of its head, as in `[0.4, 0.6]`. By default they are fitted:
    for phrases, to the vectors of the corpus's own phrases of the same type."""


class LexicalFunctionSettings(Settings):
    """One matrix for each adjective, modifying noun or verb, and a tensor for a transitive verb."""

    kind: Literal["lexical_function"] = "lexical_function"
    prior: Literal["additive", "identity", "zero"] = "additive"
    """What the penalty draws a function towards: the fitted weighted sum, the map that leaves its
    argument as it is, or zero, as in plain ridge regression."""
    penalty: float | None = Field(None, gt=0)
    """Ridge penalty, for vectors of length 1. By default it is chosen for each type of phrase, by
    leave-one-out error on the training phrases."""
    min_examples: int = Field(3, ge=1)
    """A word with fewer training phrases gets no function, and its phrases are not scored."""
    max_examples: int = Field(1000, ge=2, le=5000)
    """A word is fitted to this many of its phrases at most, the most frequent ones."""


CompositionSettings = Annotated[
    AdditiveSettings | WeightedSettings | MultiplicativeSettings | LexicalFunctionSettings,
    Field(discriminator="kind"),
]
