"""Settings of a study's `change:` key."""

from lexprobe.study.settings import Settings


class ChangeSettings(Settings):
    """Semantic change between two corpora."""
