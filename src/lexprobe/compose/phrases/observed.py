"""The vectors of a corpus's own phrases in a space, as they are stored."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from lexprobe.compose.phrases.phrase_types import TYPES
from lexprobe.runtime.arrays import Float32s, Ints, map_array, save_array
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.files import read_meta, stored_folder
from lexprobe.runtime.unrecorded import checked_array, require
from lexprobe.spaces.space import Space

KIND = "set of phrase vectors"
FORMAT_VERSION = 1
_ARRAYS = ("words", "counts", "vectors")
_SAMPLE = 5000


@dataclass(frozen=True, eq=False)
class Examples:
    """Phrases of one type, by falling count. `words`, (phrases, n_words), are rows of the space."""

    words: Ints
    counts: Ints
    vectors: Float32s

    def __len__(self) -> int:
        return len(self.counts)

    @cached_property
    def places(self) -> dict[tuple[int, ...], int]:
        return {tuple(words): place for place, words in enumerate(self.words.tolist())}

    def take(self, places: Ints) -> Examples:
        return Examples(self.words[places], self.counts[places], self.vectors[places])

    def within(self, n_words: int) -> Examples:
        """Those made of the space's first `n_words`."""
        return self.take(np.flatnonzero((self.words < n_words).all(axis=1)))

    def sample(self) -> Examples:
        """Evenly spread, and plenty to fit two or three weights to."""
        return self.take(np.arange(0, len(self), -(-len(self) // _SAMPLE)))

    def for_training(self, min_count: int, withheld: Collection[tuple[int, ...]]) -> Examples:
        kept = self.counts >= min_count
        kept[[self.places[words] for words in withheld if words in self.places]] = False
        return self.take(np.flatnonzero(kept))


Observed = dict[str, Examples]
"""By the name of the type of phrase."""


def word_vectors(space: Space, phrases: Ints) -> Float32s:
    """From rows of the space, (phrases, n_words), to (phrases, n_words, dim)."""
    return space.vectors[phrases.ravel()].reshape(*phrases.shape, space.dim)


def save_observed(folder: Path, observed: Observed, space: Space) -> None:
    with stored_folder(folder, KIND, FORMAT_VERSION, {"space": _digest(space)}) as draft:
        for name, examples in observed.items():
            for array in _ARRAYS:
                save_array(draft / f"{name}.{array}.npy", getattr(examples, array))


def load_observed(folder: Path, space: Space) -> Observed:
    if read_meta(folder, KIND, FORMAT_VERSION, _check_unrecorded)["space"] != _digest(space):
        raise UserError(
            f"The phrases in {folder} belong to another space. Those of a study's "
            "spaces/<corpus>/<model> are in its phrases/<corpus>/<model>."
        )
    return {
        name: Examples(*(map_array(folder / f"{name}.{array}.npy") for array in _ARRAYS))
        for name in TYPES
    }


def _check_unrecorded(folder: Path, _: dict[str, Any]) -> None:
    for name in TYPES:
        counts = checked_array(file := folder / f"{name}.counts.npy")
        require(counts.all(), file, "some of its counts are zero")
        for array in ("words", "vectors"):
            checked_array(folder / f"{name}.{array}.npy", len(counts))


def _digest(space: Space) -> str:
    words = "\n".join(space.words).encode()
    return hashlib.sha256(words + space.vectors[:100].tobytes()).hexdigest()
