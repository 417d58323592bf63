"""How counts become the cells of a count model's matrix."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from lexprobe.study.idle import unread_keys
from lexprobe.study.sweep import Sweepable

WeightingKind = Literal["raw", "log", "pmi", "ppmi", "lmi", "llr", "tfidf", "logentropy"]
MUTUAL_INFORMATION = ("pmi", "ppmi", "lmi")
_READERS_OF_KEY = {"smoothing": MUTUAL_INFORMATION, "shift": MUTUAL_INFORMATION}


def _hide_default(schema: dict[str, Any]) -> None:
    del schema["default"]


class WeightingSettings(Sweepable):
    """The keys of a count model that say how it weights its counts."""

    weighting: WeightingKind = "ppmi"
    """`raw` counts; `log` of 1 + count; pointwise mutual information, with its negative values
    (`pmi`) or without (`ppmi`); local mutual information (`lmi`); the log-likelihood ratio
    (`llr`); `tfidf`; or `logentropy`."""
    smoothing: float = Field(0.75, gt=0, le=1, json_schema_extra=_hide_default)
    """Exponent on the context frequencies in `pmi`, `ppmi` and `lmi`. By default it is 0.75 for
    `ppmi`, and for the other two it is 1, which is no smoothing."""
    shift: float = Field(1, ge=1, le=1e6)
    """The log of this is taken from the PMI in `pmi`, `ppmi` and `lmi`; 1 takes nothing. It
    plays the part of skip-gram's `negatives`."""

    @model_validator(mode="before")
    @classmethod
    def _smooth_only_ppmi_by_default(cls, given: Any) -> Any:
        """Smoothing lifts the PMI of common contexts, which `lmi` multiplies by large counts."""
        if not isinstance(given, dict) or given.get("weighting") not in ("pmi", "lmi"):
            return given
        is_swept = isinstance(sweep := given.get("sweep"), dict) and "smoothing" in sweep
        return given if is_swept else {"smoothing": 1.0, **given}

    @model_serializer(mode="wrap")
    def _leave_smoothing_to_each_weighting(self, dump: SerializerFunctionWrapHandler) -> Any:
        """In a sweep, and in the resolved study, a value would hold for all the weightings."""
        values = dump(self)
        if "weighting" in self.sweep and "smoothing" not in self.model_fields_set:
            values.pop("smoothing", None)
        return values

    @property
    def non_negative(self) -> bool:
        """Whether no weighted cell can be below zero."""
        return self.weighting != "pmi"

    def idle(self) -> Mapping[str, str]:
        return {**super().idle(), **unread_keys(_READERS_OF_KEY, "weighting", self.weighting)}
