"""What counts as a word's context."""

import hashlib
import re
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field, field_validator

from lexprobe.runtime.errors import suggest
from lexprobe.study.fields import unread_keys
from lexprobe.study.settings import Settings
from lexprobe.study.sweep import Sweepable

ContextKind = Literal["window", "content", "pos", "filtered", "linked", "documents"]
WindowWeight = Literal["flat", "harmonic", "linear"]
Side = Literal["both", "left", "right"]
Document = Literal["document", "paragraph", "line", "sentence"]
Annotation = Literal["tags", "parse"]

CONTENT_TAGS = ("ADJ", "ADV", "NOUN", "PROPN", "VERB")
CONTENT_RELATIONS = (
    *("acl", "advcl", "advmod", "amod", "appos", "ccomp", "compound", "conj", "csubj", "iobj"),
    *("nmod", "nsubj", "obj", "obl", "xcomp"),
)
_RELATIONS = (
    *CONTENT_RELATIONS,
    *("aux", "case", "cc", "clf", "cop", "dep", "det", "discourse", "dislocated", "expl", "fixed"),
    *("flat", "goeswith", "list", "mark", "nummod", "orphan", "parataxis", "reparandum"),
    "vocative",
)
_WINDOWS = ("window", "content", "pos")
_READERS_OF_KEY = {
    "window": _WINDOWS,
    "side": _WINDOWS,
    "window_weight": _WINDOWS,
    "relations": ("filtered", "linked"),
    "min_context_count": ("linked",),
    "document": ("documents",),
}


class Contexts(Settings):
    """All that co-occurrence counts depend on. Models with equal contexts share their counts.

    A token has on average at most `2 * size` contexts, so `size` is 1 for links and documents.
    """

    kind: ContextKind = "window"
    size: int = 1
    weight: WindowWeight = "flat"
    side: Side = "both"
    relations: tuple[str, ...] = CONTENT_RELATIONS
    min_count: int = 1
    document: Document = "paragraph"

    @property
    def label(self) -> str:
        """A folder's name, which no other contexts have."""
        if self.kind == "documents":
            return f"documents-{self.document}"
        if self.kind in _WINDOWS:
            side = "" if self.side == "both" else f"-{self.side}"
            return f"{self.kind}-{self.size}-{self.weight}{side}"
        digest = hashlib.sha256(repr(self.relations).encode()).hexdigest()[:12]
        relations = "" if self.relations == CONTENT_RELATIONS else f"-{digest}"
        return self.kind + relations + (f"-min{self.min_count}" if self.kind == "linked" else "")

    @property
    def needs(self) -> Annotation | None:
        """What the corpus must have beside its words."""
        if self.kind in ("filtered", "linked"):
            return "parse"
        return "tags" if self.kind in ("content", "pos") else None

    @property
    def symmetric(self) -> bool:
        """Whether the matrix of counts is its own transpose."""
        return self.kind == "filtered" or (self.kind == "window" and self.side == "both")


class WindowSettings(Sweepable):
    window: int = Field(10, ge=1, le=1000)
    """Context words on each side of a word."""


class ContextSettings(WindowSettings):
    """The keys of a count model that say what it counts."""

    context: ContextKind = "window"
    """What a word is counted with: the words in its `window`; the `content` words in a window
    of content words; those with their word class (`pos`); the words that a dependency joins it
    to (`filtered`); those with the relation (`linked`); or the `documents` that it is in."""
    side: Side = "both"
    """Whether a window takes the words before its word (`left`), after it, or both."""
    window_weight: WindowWeight = "flat"
    """A context word at distance d counts 1 (`flat`), 1/d (`harmonic`), or
    (window − d + 1)/window (`linear`)."""
    relations: tuple[str, ...] = Field(CONTENT_RELATIONS, min_length=1)
    """The relations of Universal Dependencies that `filtered` and `linked` contexts follow.
    A name covers its subtypes: `nsubj` takes in `nsubj:pass`."""
    min_context_count: int = Field(5, ge=1)
    """A `linked` context that is seen less often gets no column."""
    document: Document = "paragraph"
    """The stretch of the corpus that is one column with `context: documents`."""

    @field_validator("relations", mode="before")
    @classmethod
    def _as_list(cls, relations: Any) -> Any:
        return re.findall(r"[^\s,]+", relations) if isinstance(relations, str) else relations

    @field_validator("relations")
    @classmethod
    def _known_and_in_order(cls, relations: tuple[str, ...]) -> tuple[str, ...]:
        for name in relations:
            if (base := name.partition(":")[0].lower()) not in _RELATIONS:
                raise ValueError(
                    f"'{name}' is not a relation between two words in Universal Dependencies. "
                    + suggest(base, sorted(_RELATIONS))
                )
        return tuple(sorted({name.lower() for name in relations}))

    def idle(self) -> Mapping[str, str]:
        return {**super().idle(), **unread_keys(_READERS_OF_KEY, "context", self.context)}

    def contexts(self) -> Contexts:
        """The contexts that the model counts, whether or not it stores their matrix."""
        kind = self.context
        if kind in _WINDOWS:
            return Contexts(kind=kind, size=self.window, weight=self.window_weight, side=self.side)
        if kind == "documents":
            return Contexts(kind=kind, document=self.document)
        min_count = self.min_context_count if kind == "linked" else 1
        return Contexts(kind=kind, relations=self.relations, min_count=min_count)
