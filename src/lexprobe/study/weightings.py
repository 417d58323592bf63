"""How counts become the cells of a count model's matrix."""

from collections.abc import Mapping
from typing import Literal

from pydantic import Field

from lexprobe.study.idle import unread_keys
from lexprobe.study.sweep import Sweepable

WeightingKind = Literal["raw", "log", "pmi", "ppmi", "lmi", "llr", "tfidf", "logentropy"]
MUTUAL_INFORMATION = ("pmi", "ppmi", "lmi")
_READERS_OF_KEY = {"smoothing": MUTUAL_INFORMATION, "shift": MUTUAL_INFORMATION}


class WeightingSettings(Sweepable):
    """The keys of a count model that say how it weights its counts."""

    weighting: WeightingKind = "ppmi"
    """`raw` counts; `log` of 1 + count; pointwise mutual information, with its negative values
    (`pmi`) or without (`ppmi`); local mutual information (`lmi`); the log-likelihood ratio
    (`llr`); `tfidf`; or `logentropy`."""
    smoothing: float = Field(0.75, gt=0, le=1)
    """Exponent on the context frequencies in `pmi`, `ppmi` and `lmi`; 1 is plain PMI."""
    shift: float = Field(1, ge=1, le=1e6)
    """The log of this is taken from the PMI in `pmi`, `ppmi` and `lmi`; 1 takes nothing. It
    plays the part of skip-gram's `negatives`."""

    @property
    def non_negative(self) -> bool:
        """Whether no weighted cell can be below zero."""
        return self.weighting != "pmi"

    def idle(self) -> Mapping[str, str]:
        return {**super().idle(), **unread_keys(_READERS_OF_KEY, "weighting", self.weighting)}
