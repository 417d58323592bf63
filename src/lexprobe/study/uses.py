"""Settings of `lexprobe coherence` and `lexprobe cohesion`."""

from typing import Literal

from pydantic import Field

from lexprobe.study.settings import Settings


class RandomTest(Settings):
    permutations: int = Field(999, ge=19, le=1_000_000)
    """Random orders or lists behind each p-value, which is at least 1 / (permutations + 1)."""
    confidence: float = Field(0.95, ge=0.5, lt=1)
    """Share of the random scores that lie in the baseline's interval."""
    seed: int = Field(1, ge=0, lt=2**32)
    """Seed of the random orders or lists."""


class CoherenceSettings(RandomTest):
    """The similarity of a text's adjacent sentences, against shuffled order."""

    unit: Literal["document", "paragraph"] = "document"
    """What gets a score of its own."""
    weights: Literal["frequency", "none"] = "frequency"
    """`frequency` gives common words less weight in a sentence's vector."""


class CohesionSettings(RandomTest):
    """The similarity within a list of words, against random lists."""

    merge: Literal["stems", "lemmas", "none"] = "stems"
    """Which words count once. `lemmas`: forms of one lemma. `stems`: also words of one stem, in a
    list whose words all begin or end alike."""
    match: Literal["frequency", "none"] = "frequency"
    """What the random lists have in common with the list."""
    language: str = Field("en", pattern="^[a-z]{2,3}$")
    """ISO 639 code for the lemmas, if the space does not record its own."""
