"""Turns of phrase that the descriptions share."""

from lexprobe.report.names import listed
from lexprobe.study.settings import Method


def values(numbers: tuple[float, ...]) -> str:
    return listed(f"{value:.10g}" for value in numbers)


def quoted(texts: tuple[str, ...]) -> str:
    return listed(f"“{text}”" for text in texts)


def by_its_settings(method: Method) -> str:
    """For a kind that has no prose here, so that a new one needs no change to the report."""
    return "set to " + listed(
        f"{key} = {value}" for key, value in method.model_dump(exclude={"sweep"}).items()
    )
