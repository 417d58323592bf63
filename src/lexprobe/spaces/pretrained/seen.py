"""Words that were seen, since they have images or norms, and their rows in a text space."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from lexprobe.runtime.arrays import Float32s, Ints
from lexprobe.runtime.errors import UserError
from lexprobe.spaces.space import Space
from lexprobe.spaces.words.lookup import find_entry
from lexprobe.vision.shards import join_shards

if TYPE_CHECKING:
    from lexprobe.spaces.pretrained.build import Ingredients

MIN_SEEN = 3


class Seen(NamedTuple):
    rows: Ints
    """Of the text space, rising."""
    vectors: Float32s
    n_images: list[int]
    collections: list[str]
    """Where each word's images are from, as in `images+openmoji`. Empty if that is not known."""


def match_seen(text: Space, visual: Space) -> Seen:
    """Labels that are one word in the text, as `grape` and `grapes` may be, are averaged."""
    labels: dict[int, list[int]] = {}
    for row, label in enumerate(visual.words):
        entry = find_entry(label, text)
        if entry is not None and visual.has(row):
            labels.setdefault(text.rows[entry], []).append(row)
    if len(labels) < MIN_SEEN:
        raise UserError(
            f"Only {len(labels)} of the visual space's {len(visual.words):,} words "
            f"({', '.join(visual.words[:3])}, ...) are in the text space, and at least {MIN_SEEN} "
            "are needed. Check `label`, and that the labels are in the text's language."
        )
    rows, counts = sorted(labels), visual.meta.get("seen", {})
    vectors = np.array([visual.vectors[labels[row]].mean(axis=0) for row in rows], np.float32)
    n_images = [sum(counts.get(visual.words[at], 0) for at in labels[row]) for row in rows]
    origins = visual.meta.get("collections", {})
    parts = [[origins.get(visual.words[at], "").split("+") for at in labels[row]] for row in rows]
    collections = ["+".join(sorted(set().union(*own))) for own in parts]
    return Seen(np.array(rows, np.int64), vectors, n_images, collections)


def fused_words(text: Space, visual: Space, seen: Seen, *, spread: bool) -> tuple[Space, Ints]:
    """The part of the text space that a fusion keeps, and the seen words' rows in it.

    It has the fusion's `meta`, in which `seen` has each seen word's number of images. Any other
    word's visual part is inferred.
    """
    rows = np.flatnonzero(text.has_vector) if spread else seen.rows
    kept = text if len(rows) == len(text.words) else text.subset(rows)
    meta: dict[str, Any] = {
        "normalising": text.meta.get("normalising"),
        **{key: text.meta[key] for key in ("language", "entry_tags") if key in text.meta},
        "seen": {text.words[row]: n for row, n in zip(seen.rows, seen.n_images, strict=True)},
        **inherited_norms([text, visual]),
    }
    return replace(kept, meta=meta), np.searchsorted(rows, seen.rows)


def inherited_norms(parts: Iterable[Space]) -> dict[str, list[str]]:
    """The catalogue's norms that went into a space, so that no task made of them scores it."""
    norms = sorted({name for part in parts for name in part.meta.get("norms", [])})
    return {"norms": norms} if norms else {}


def visual_space(given: Ingredients) -> Space:
    """The space of an entry with `images`, whose `parts` are the shards of described images."""
    return Space(*join_shards(given.parts))
