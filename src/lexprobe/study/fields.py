"""What settings of several kinds share: types of values, and the refusal of idle keys.

A key is idle if other settings leave it without effect, so giving it is likely a mistake.
"""

from collections.abc import Collection, Mapping, Set
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field

# Of the languages with rules of their own for tokens, which a long code would silently miss.
_SHORT_CODES = {"aze": "az", "cat": "ca", "fra": "fr", "fre": "fr", "ita": "it", "tur": "tr"}


def _as_texts(value: Any) -> Any:
    values = value if isinstance(value, list | tuple) else [] if value is None else [value]
    return [one if isinstance(one, dict | list) else str(one) for one in values]


def _as_language(value: Any) -> Any:
    """`FR`, `fr-CA`, `fr_FR.UTF-8` and `fra` are all `fr`."""
    if not isinstance(value, str):
        return value
    code = value.strip().lower().replace("_", "-").partition("-")[0]
    return _SHORT_CODES.get(code, code)


Seed = Annotated[int, Field(ge=0, lt=2**32)]  # scikit-learn takes none larger
Confidence = Annotated[float, Field(ge=0.5, lt=1)]
Language = Annotated[
    str, Field(pattern="^[a-z]{2,3}$"), BeforeValidator(_as_language, json_schema_input_type=str)
]
OneOrMore = Annotated[
    list[Annotated[str, Field(min_length=1)]],
    BeforeValidator(_as_texts, json_schema_input_type=str | list[str]),
]

Measure = Literal["cosine", "euclidean", "lin", "kl"]
FOR_WEIGHTS = ("lin", "kl")
"""The measures that read a vector as weights, which cannot be negative."""
SKEW = 0.99
"""The other word's share in the mixture that `kl` compares a word with."""


def changed_keys(settings: BaseModel) -> set[str]:
    """By value, since a resolved study gives every key."""
    return set(settings.model_dump(exclude_defaults=True))


def refuse_idle(keys: Set[str], reason: str) -> None:
    """Raise a `ValueError` if there are any. `reason` is as in `with method: svd`."""
    if keys:
        raise ValueError(f"'{min(keys)}' has no effect {reason}. Remove it.")


def unread_keys(readers: Mapping[str, Collection[str]], setting: str, value: str) -> dict[str, str]:
    """For `Sweepable.idle`. `readers` has, for each key, the values of `setting` that use it."""
    return {key: f"{setting}: {value}" for key, values in readers.items() if value not in values}
