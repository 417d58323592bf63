"""`sweep:` in a model: lists of values that expand into the grid."""

import itertools
import math
import re
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self

from pydantic import Field, ValidationInfo, model_validator

from lexprobe.runtime.errors import UserError, suggest
from lexprobe.study.fields import changed_keys, refuse_idle
from lexprobe.study.load import validate
from lexprobe.study.settings import Method

MAX_VARIANTS = 5000
MAX_SUFFIX_BYTES = 160  # with the model's name and a seed, a folder's name stays below 255 bytes


class Sweepable(Method):
    sweep: dict[str, tuple[Any, ...]] = Field({})
    """Lists of values for other keys of this model. Each combination is a space, named as in
    `ppmi~window=2~dim=100`."""

    def idle(self) -> Mapping[str, str]:
        """The keys that the other settings leave without effect, each with the setting to blame."""
        return {}

    def check(self) -> None:
        """Raise a `ValueError` if the settings do not go together."""

    def variants(self) -> dict[str, Self]:
        """Each combination, by what it adds to the model's name, with idle keys at their defaults.

        So combinations that differ only in an idle key are equal, and are worked out once.
        """
        if not self.sweep:
            return {"": self}
        return {suffix: one.with_defaults(one.idle()) for suffix, one in self._combinations.items()}

    def levels(self) -> dict[str, list[str]]:
        """The values of each swept key, as they stand in the variants' names."""
        named = [dict(part.split("=") for part in one.split("~")[1:]) for one in self.variants()]
        return {key: list(dict.fromkeys(one[key] for one in named)) for key in self.sweep}

    @model_validator(mode="after")
    def _every_combination_is_sound(self, info: ValidationInfo) -> Self:
        if info.context == _COMBINATION:
            return self
        combinations = self._combinations if self.sweep else {"": self}
        idle = [one.idle() for one in combinations.values()]
        for key in [*sorted(changed_keys(self)), *self.sweep]:
            if all(key in keys for keys in idle):
                refuse_idle({key}, f"with {idle[0][key]}")
        for suffix, one in combinations.items():
            try:
                one.with_defaults(one.idle()).check()
            except ValueError as error:
                raise ValueError(f"with {suffix[1:]}: {error}" if suffix else error) from None
        return self

    @cached_property
    def _combinations(self) -> dict[str, Self]:
        self._check_keys()
        fixed = self.model_dump(exclude={"sweep"})
        combinations: dict[str, Self] = {}
        for values in itertools.product(*self.sweep.values()):
            chosen = dict(zip(self.sweep, values, strict=True))
            try:
                one = validate(type(self), fixed | chosen, "sweep", context=_COMBINATION)
            except UserError as error:
                raise ValueError(str(error)) from None
            suffix = "".join(f"~{key}={_label(getattr(one, key))}" for key in chosen)
            if suffix in combinations:
                raise ValueError(f"sweep: {suffix[1:]} comes up twice. Give each value once.")
            if len(suffix.encode()) > MAX_SUFFIX_BYTES:
                raise ValueError(f"sweep: {suffix[1:]} is too long for a folder. Sweep fewer keys.")
            combinations[suffix] = one
        return combinations

    def _check_keys(self) -> None:
        known = [key for key in type(self).model_fields if key not in ("kind", "seed", "sweep")]
        fixed = changed_keys(self)
        for key, values in self.sweep.items():
            if key == "seed":
                raise ValueError("sweep: give several seeds as the study's `seeds`.")
            if key not in known:
                raise ValueError(f"sweep: '{key}' cannot be swept. {suggest(key, known)}")
            if key in fixed:
                raise ValueError(f"'{key}' is both set and swept. Remove one of the two.")
            if not values:
                raise ValueError(f"sweep.{key}: give at least one value.")
        if (size := math.prod(map(len, self.sweep.values()))) > MAX_VARIANTS:
            raise ValueError(
                f"sweep: there are {size:,} combinations, and the limit is {MAX_VARIANTS:,}."
            )


# Tells the validator that a combination is being read, whose idle keys are no mistake.
_COMBINATION = "combination"


def _label(value: Any) -> str:
    if isinstance(value, tuple):
        return "+".join(map(_label, value)) or "default"
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return re.sub(r"[^\w.-]", "_", value if isinstance(value, str) else str(value).lower())
