"""What the benchmarks of phrases share.

Their items have the columns `phrase` (a list of words) and `type`; pairs also have `other`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lexprobe.compose.phrases.composer import Composer
from lexprobe.compose.phrases.phrase_types import PhraseType, type_of
from lexprobe.runtime.arrays import Floats
from lexprobe.spaces.similarity import similarities_to
from lexprobe.spaces.space import Space
from lexprobe.spaces.words.lookup import UNKNOWN, top_words
from lexprobe.study.composition import STANDING
from lexprobe.study.fields import Measure
from lexprobe.tasks.benchmarks.kind import Trial
from lexprobe.tasks.benchmarks.outcomes import ByMethod, Outcomes

NEIGHBOURHOOD = 30_000
"""A phrase's neighbours are sought among this many words from the top of a space."""
_VALUES_AT_ONCE = 1 << 23


def score_standing(outcomes: Callable[[Trial, Composer], Outcomes], trial: Trial) -> ByMethod:
    """The models that need only the vectors."""
    return {name: outcomes(trial, Composer(trial.space, model)) for name, model in STANDING.items()}


@dataclass(frozen=True, eq=False)
class PhraseRows:
    """One phrase for each item, as rows of a space. None where a word has no vector."""

    space: Space
    types: list[PhraseType]
    rows: list[tuple[int, ...] | None]

    @classmethod
    def of(cls, trial: Trial, column: str = "phrase") -> PhraseRows:
        items, phrases = trial.items, trial.items.columns[column]
        rows = [tuple(trial.rows_of(words).tolist()) for words in phrases]
        types = list(map(type_of, items.columns["type"], map(len, phrases), strict=True))
        return cls(trial.space, types, [None if UNKNOWN in own else own for own in rows])

    def batches(self, width: int = 0) -> Iterator[range]:
        """Ranges of items that fit in memory with their words, and `width` numbers for each."""
        longest = max((one.n_words for one in self.types), default=1)
        step = max(1, _VALUES_AT_ONCE // max(width, longest * self.space.dim))
        return (range(len(self.rows))[at : at + step] for at in range(0, len(self.rows), step))

    def composed(self, composer: Composer, batch: range, measure: Measure = "cosine") -> Floats:
        """A vector for each item of the batch, of NaN if there is none."""
        vectors = np.full((len(batch), self.space.dim), np.nan)
        known = [item for item in batch if self.rows[item] is not None]
        for phrase_type in dict.fromkeys(self.types[item] for item in known):
            own = [item for item in known if self.types[item] == phrase_type]
            rows = np.array([self.rows[item] for item in own])
            vectors[np.array(own) - batch.start] = composer.compose(phrase_type, rows, measure)
        return vectors

    @cached_property
    def neighbourhood(self) -> Space:
        return top_words(self.space, NEIGHBOURHOOD)

    def cosines_to_words(self, vectors: Floats, batch: range) -> Floats:
        """(batch, neighbourhood), with NaN for a phrase's own words and for missing vectors."""
        queries = np.nan_to_num(vectors).astype(np.float32)
        cosines = similarities_to(self.neighbourhood, queries, "cosine")
        for place, item in enumerate(batch):
            cosines[place, [row for row in self.rows[item] or () if row < NEIGHBOURHOOD]] = np.nan
        return cosines
