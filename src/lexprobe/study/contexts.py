"""What counts as a word's context."""

from typing import Literal

from lexprobe.study.settings import Settings

WindowWeight = Literal["flat", "harmonic"]
Annotation = Literal["tags", "parse"]


class Contexts(Settings):
    """All that co-occurrence counts depend on. Models with equal contexts share their counts."""

    size: int
    weight: WindowWeight

    @property
    def label(self) -> str:
        """A folder's name, which no other contexts have."""
        return f"window-{self.size}-{self.weight}"

    @property
    def needs(self) -> Annotation | None:
        """What the corpus must have beside its words."""
        return None
