"""Settings of a study's `grounding:` key."""

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from lexprobe.study.settings import Settings, check_known
from lexprobe.study.vectors import check_visual, full_name

if TYPE_CHECKING:
    from lexprobe.study.study import Study


class GroundingSettings(Settings):
    """What vision adds to a text space, on the words that have images of their own.

    A space is named as an entry of `vectors`, or as `<corpus>/<model>`.
    """

    text: str
    """The text space."""
    visual: str
    """The space of images or feature norms."""
    ratings: tuple[str, ...] = ()
    """Entries of `ratings` to predict. By default all."""
    weights: tuple[Annotated[float, Field(ge=0, le=1)], ...] = Field(
        (0, 0.15, 0.3, 0.5), min_length=1, max_length=20
    )
    """Shares of vision to choose from, per attribute and inside each fold."""
    shuffles: int = Field(10, ge=1, le=1000)
    """Runs of the control, in which each word gets the images of another."""
    exploratory_below: int = Field(100, ge=0)
    """A comparison on fewer words or items than this is marked as exploratory."""

    def check_in(self, study: "Study") -> None:
        check_known("text", full_name(self.text), study.spaces())
        check_visual("visual", self.visual, study)
        for name in self.ratings:
            check_known("ratings", name, study.ratings)
        if not (study.ratings or study.benchmarks):
            raise ValueError("ratings: the study has neither ratings nor benchmarks to compare on.")
        if not any(self.weights):
            raise ValueError("weights: give at least one above 0.")

    def fusions(self, study: "Study") -> list[str]:
        """The study's fused spaces that have this visual space in them."""
        return [
            name
            for name, vectors in study.pretrained_spaces().items()
            if vectors.fuse and full_name(vectors.fuse.visual) == full_name(self.visual)
        ]
