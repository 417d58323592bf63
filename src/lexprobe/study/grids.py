"""The spaces of swept models, as their analysis sees them."""

from lexprobe.study.settings import Settings


class Grid(Settings):
    """One swept model over a study's corpora and seeds."""

    factors: dict[str, list[str]]
    """The values of `corpus` and of each swept key."""
    cells: list[list[str]]
    """For each combination of those, the last changing fastest, its space under each seed."""
