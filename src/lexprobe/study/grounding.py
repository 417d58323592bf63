"""Settings of a study's `grounding:` key."""

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from lexprobe.study.learners import RidgeSettings
from lexprobe.study.settings import Settings, check_known
from lexprobe.study.vectors import check_visual, full_name

if TYPE_CHECKING:
    from lexprobe.study.study import Study

FEWEST = 10
"""Nothing is compared on fewer words or items."""

COMPARED_KINDS = ("similarity", "choice", "colour", "colour_phrases")
"""The benchmarks in which an item's outcome depends on its own words alone."""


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
    learner: RidgeSettings = RidgeSettings(exact_up_to=800)
    """The ridge regression. By default it leaves one out up to 800 words; then folds are faster."""
    shuffles: int = Field(10, ge=1, le=1000)
    """Runs of the control, in which each word gets the images of another from its collection."""
    exploratory_below: int = Field(100, ge=0)
    """A comparison on fewer words or items than this is marked as exploratory."""

    def check_in(self, study: Study) -> None:
        check_known("text", full_name(self.text), study.spaces())
        check_visual("visual", self.visual, study)
        if full_name(self.text) == full_name(self.visual):
            raise ValueError("visual: it is the text space too. Name two spaces.")
        for name in self.ratings:
            check_known("ratings", name, study.ratings)
        if not (study.ratings or study.benchmarks):
            raise ValueError("ratings: the study has neither ratings nor benchmarks to compare on.")
        if not any(self.weights):
            raise ValueError("weights: give at least one above 0.")

    def spaces(self, study: Study) -> list[str]:
        """The text space, the visual one, and each of the study's fusions with that one."""
        text, visual = full_name(self.text), full_name(self.visual)
        entries = study.pretrained_spaces().items()
        fusions = [name for name, v in entries if v.fuse and full_name(v.fuse.visual) == visual]
        return list(dict.fromkeys([text, visual, *fusions]))
