"""Settings of a space that joins a text space and a visual one."""

from typing import Literal, Self

from pydantic import Field, model_validator

from lexprobe.study.fields import Seed
from lexprobe.study.idle import changed_keys, refuse_idle
from lexprobe.study.settings import Settings


class FusionSettings(Settings):
    """A space is named as another entry of `vectors`, or as `<corpus>/<model>`."""

    text: str
    """The text space. For `topics` it is a count model with `reduction: none`."""
    visual: str
    """The space of images or feature norms."""
    method: Literal["concatenate", "svd", "topics"] = "concatenate"
    """Put the two side by side, reduce that by one SVD, or fit one topic model to both."""
    weight: float = Field(0.5, ge=0, le=1)
    """The visual share of a cosine, or of a word's tokens for `topics`. 0 is text alone."""
    spread: bool = True
    """Keep the words that have no images, whose visual part is then predicted from their text."""
    visual_dim: int = Field(100, ge=1, le=10_000)
    """The most principal components of the visual vectors to keep. Not for `topics`."""
    dim: int = Field(100, ge=1, le=10_000)
    """Dimensions of `svd`, or the number of `topics`."""
    iterations: int = Field(200, ge=1, le=100_000)
    """The most iterations of the topic model. It stops sooner once it has converged."""
    seed: Seed = 1
    """Seed of the topic model."""

    @model_validator(mode="after")
    def _keys_suit_the_method(self) -> Self:
        idle = {
            "concatenate": {"dim", "iterations", "seed"},
            "svd": {"iterations", "seed"},
            "topics": {"visual_dim"},
        }
        refuse_idle(changed_keys(self) & idle[self.method], f"with method: {self.method}")
        if self.method == "topics" and self.weight == 1:
            raise ValueError("a joint topic model needs the text too; give a 'weight' below 1")
        if self.text == self.visual:
            raise ValueError("'text' and 'visual' must be two spaces")
        return self

    def locate(self) -> str:
        if self.method == "topics":
            return "lexprobe.spaces.grounded.joint_topics:topic_space"
        return "lexprobe.spaces.grounded.fusion:fused_space"
