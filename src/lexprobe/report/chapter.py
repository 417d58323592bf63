"""A section of the report on one kind of result, other than the ratings."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Chapter:
    """All text is plain, and is escaped on the page."""

    name: str
    """The section's anchor."""
    title: str
    findings: list[str]
    """Sentences, each worked out from the tables."""
    listings: list[dict[str, Any]]
    """From `listings.listing`. The first is shown open."""
    methods: list[str]
    """Sentences, for one paragraph of the methods section."""
    references: list[str]
    """In full, with those of the data sets."""
    figures: dict[Path, str] = field(default_factory=dict)
    """PNG files saved by `canvas`, each with its caption."""
