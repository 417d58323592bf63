"""Settings of `lexprobe coherence` and `lexprobe cohesion`."""

from typing import Literal

from pydantic import Field

from lexprobe.study.fields import Confidence, Language, Seed
from lexprobe.study.settings import Settings


class RandomTest(Settings):
    permutations: int = Field(999, ge=19, le=1_000_000)
    """Random orders or lists behind each p-value, which is at least 1 / (permutations + 1)."""
    confidence: Confidence = 0.95
    """Share of the random scores that lie in the baseline's interval."""
    seed: Seed = 1
    """Seed of the random orders or lists."""


class CoherenceSettings(RandomTest):
    """The similarity of a text's adjacent sentences, against shuffled order."""

    unit: Literal["document", "paragraph"] = "document"
    """What gets a score of its own."""
    lines_end_sentences: bool = False
    """For a sentence on each line. Otherwise a sentence runs on to its full stop or blank line."""
    weights: Literal["frequency", "none"] = "frequency"
    """`frequency` gives common words less weight in a sentence's vector."""


class CohesionSettings(RandomTest):
    """The similarity within a list of words, against random lists."""

    merge: Literal["stems", "lemmas", "none"] = "stems"
    """Which words count once. `lemmas`: forms of one lemma. `stems`: also words of one stem, in a
    list whose words all begin or end alike."""
    match: Literal["frequency", "none"] = "frequency"
    """What the random lists have in common with the list."""
    language: Language = "en"
    """ISO 639 code for the lemmas, if the space does not record its own."""
