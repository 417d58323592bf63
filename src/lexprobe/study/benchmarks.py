"""Settings of a study's `benchmarks:` key."""

from lexprobe.study.settings import Settings


class BenchmarkSettings(Settings):
    """A task to score every space on."""
