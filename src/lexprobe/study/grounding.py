"""Settings of a study's `grounding:` key."""

from lexprobe.study.settings import Settings


class GroundingSettings(Settings):
    """What vision adds to a text space."""
