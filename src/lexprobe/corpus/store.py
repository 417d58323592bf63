"""The token store: a whole corpus as one memory-mapped array of ids, shared by all models."""

from dataclasses import dataclass
from enum import IntFlag
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexprobe.corpus.annotation import Annotation, Parses
from lexprobe.runtime.arrays import Bools, Int32s, Ints, map_array
from lexprobe.runtime.files import read_meta, read_words
from lexprobe.runtime.unrecorded import AT_ONCE, checked_array, count_words, require

KIND = "token store"
FORMAT_VERSION = 1


class Break(IntFlag):
    """What ends at a point in the text. The end of a paragraph ends its line and sentence too."""

    SENTENCE = 1
    LINE = 2
    PARAGRAPH = 4
    DOCUMENT = 8
    WHOLE_LINE = 16
    """A line that is itself a sentence or a paragraph, where no blank line follows it."""


_STOPS = {
    "auto": Break.PARAGRAPH | Break.WHOLE_LINE,
    "sentence": Break.SENTENCE | Break.WHOLE_LINE,
    "line": Break.LINE,
    "paragraph": Break.PARAGRAPH,
    "document": Break.DOCUMENT,
}


def is_bare_line_end(ids: Int32s) -> Bools:
    """Which entries end a line, and perhaps a sentence, but nothing more."""
    return np.asarray((ids == -int(Break.LINE)) | (ids == -int(Break.LINE | Break.SENTENCE)))


@dataclass(frozen=True)
class TokenStore:
    """A folder of `ids.npy`, `words.txt`, `rare.txt`, `counts.npy` and `meta.json`.

    An entry of `ids` is one of three things:

    - `0 <= id < len(words)`: a word of the vocabulary, which is ordered by falling count;
    - `len(words) <= id`: a word of `rare.txt`, below `min_count`. Windows pass over it;
    - `id < 0`: a break, whose `Break` flags are `-id`. The array ends with a document's break.

    An annotated corpus also has `tags.npy` and, if it is parsed, `heads.npy` and `relations.npy`.
    """

    folder: Path
    ids: Int32s
    words: list[str]
    counts: Ints
    meta: dict[str, Any]
    annotation: Annotation | None = None

    @classmethod
    def open(cls, folder: Path) -> TokenStore:
        meta = read_meta(folder, KIND, FORMAT_VERSION, _check_unrecorded)

        def mapped(name: str) -> NDArray[Any]:
            return map_array(folder / f"{name}.npy")

        names = meta.get("relations")  # empty if there are only tags
        parses = Parses(mapped("heads"), mapped("relations"), names) if names else None
        annotation = None if names is None else Annotation(mapped("tags"), parses)
        words, counts = read_words(folder / "words.txt"), np.load(folder / "counts.npy")
        return cls(folder, mapped("ids"), words, counts, meta, annotation)

    @property
    def stop(self) -> int:
        """The flags of the breaks that no window crosses."""
        return int(_STOPS[self.meta["boundary"]])

    @cached_property
    def rare_words(self) -> list[str]:
        return read_words(self.folder / "rare.txt")


def _check_unrecorded(folder: Path, meta: dict[str, Any]) -> None:
    """For a store that was saved without checksums. The ids are counted again."""
    counts = checked_array(file := folder / "counts.npy")
    require(counts.all(), file, "some of its counts are zero")
    n_words = count_words(folder / "words.txt", len(counts))
    n_types = n_words + count_words(folder / "rare.txt")
    ids = checked_array(file := folder / "ids.npy")
    require(ids.max() < n_types, folder / "rare.txt", "it lacks words that ids.npy refers to")
    found = np.zeros(n_types, np.int64)
    for first in range(0, len(ids), AT_ONCE):
        own = ids[first : first + AT_ONCE]
        found += np.bincount(own[own >= 0], minlength=n_types)
    require(np.array_equal(found[:n_words], counts), file, "it does not agree with counts.npy")
    if "relations" in meta:
        for name in ("tags", "heads", "relations") if meta["relations"] else ("tags",):
            checked_array(folder / f"{name}.npy", len(ids))
