"""Settings of a study's `composition:` key."""

from lexprobe.study.settings import Settings


class CompositionSettings(Settings):
    """A way to compose phrases and sentences."""
