"""Settings of a study's `composition:` key."""

from typing import Annotated, Literal, TypeGuard

from pydantic import Field, field_validator

from lexprobe.study.autoencoder import AutoencoderSettings
from lexprobe.study.settings import Settings


class AdditiveSettings(Settings):
    """The sum of the words' vectors."""

    kind: Literal["additive"] = "additive"
    normalise: bool = False
    """Bring each word's vector to length 1 first, so that no word outweighs another."""


class MultiplicativeSettings(Settings):
    """The product of the words' vectors, dimension by dimension."""

    kind: Literal["multiplicative"] = "multiplicative"


class FittedSettings(Settings):
    min_count: int = Field(3, ge=1)
    """Only phrases that the corpus holds this often are fitted to."""
    min_clause_count: int = Field(1, ge=1)
    """The same for phrases with a subject, which seldom recur."""


class WeightedSettings(FittedSettings):
    """A weighted sum of the words' vectors."""

    kind: Literal["weighted"] = "weighted"
    weights: tuple[float, float] | None = None
    """The weights of a dependent and of its head, as in `[0.4, 0.6]`. By default they are fitted:
    for phrases, to the vectors of the corpus's own phrases of the same type."""

    @field_validator("weights")
    @classmethod
    def _not_both_zero(cls, weights: tuple[float, float] | None) -> tuple[float, float] | None:
        if weights == (0, 0):
            raise ValueError("two weights of 0 leave no vector. Change one of them.")
        return weights


class LexicalFunctionSettings(FittedSettings):
    """One matrix for each adjective, modifying noun or verb, and a tensor for a transitive verb."""

    kind: Literal["lexical_function"] = "lexical_function"
    prior: Literal["additive", "identity", "zero"] = "additive"
    """What the penalty draws a function towards: a fitted weighted sum, the map that leaves its
    argument as it is, or zero, as in plain ridge regression."""
    penalty: float | None = Field(None, ge=1e-6)
    """Ridge penalty, for vectors of length 1. By default it is chosen for each type of phrase, by
    leave-one-out error on the training phrases."""
    max_examples: int = Field(1000, ge=2, le=5000)
    """A word's function is fitted to this many of its phrases at most, the most frequent ones."""


PhraseModel = AdditiveSettings | WeightedSettings | MultiplicativeSettings | LexicalFunctionSettings
"""The models that compose short phrases."""

CompositionSettings = Annotated[PhraseModel | AutoencoderSettings, Field(discriminator="kind")]

PHRASE_KINDS = ("phrases", "held_out", "acceptability")
"""The kinds of benchmark that they are scored on."""
SENTENCE_KINDS = ("relatedness", "entailment", "paraphrase")
MAX_PHRASES = 100_000
"""Of each type of phrase, only this many of the most frequent get an observed vector."""
HELD_OUT_COUNT = 10
"""A phrase must be seen this often to be held out."""

HEAD = "head"
STANDING: dict[str, PhraseModel | None] = {
    "additive": AdditiveSettings(),
    "multiplicative": MultiplicativeSettings(),
    HEAD: None,
}
"""What every benchmark of phrases is scored with. None is the head word alone."""


def is_fitted(model: Settings | None) -> TypeGuard[WeightedSettings | LexicalFunctionSettings]:
    """Whether the model needs the vectors of a corpus's own phrases."""
    if isinstance(model, WeightedSettings):
        return model.weights is None
    return isinstance(model, LexicalFunctionSettings)
