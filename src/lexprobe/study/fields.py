"""Types of values that settings of several kinds share."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field


def _as_texts(value: Any) -> Any:
    values = value if isinstance(value, list | tuple) else [] if value is None else [value]
    return [one if isinstance(one, dict | list) else str(one) for one in values]


Seed = Annotated[int, Field(ge=0, lt=2**32)]  # scikit-learn takes none larger
Confidence = Annotated[float, Field(ge=0.5, lt=1)]
Language = Annotated[str, Field(pattern="^[a-z]{2,3}$")]
OneOrMore = Annotated[
    list[Annotated[str, Field(min_length=1)]],
    BeforeValidator(_as_texts, json_schema_input_type=str | list[str]),
]
