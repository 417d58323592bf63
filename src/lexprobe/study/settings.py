"""The base of all settings. A field's docstring is its entry in the settings reference."""

import pkgutil
from collections.abc import Callable, Collection, Iterable
from typing import TYPE_CHECKING, Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict

from lexprobe.runtime.errors import suggest

if TYPE_CHECKING:
    from lexprobe.study.study import Study


class Settings(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True
    )

    def check_in(self, study: Study) -> None:
        """Raise a `ValueError`, opening with the key, if this entry does not fit its study."""

    def with_defaults(self, keys: Iterable[str]) -> Self:
        return self.model_copy(update={key: type(self).model_fields[key].default for key in keys})


class Method(Settings):
    """Settings that name the function which carries them out.

    The function is imported on use, so a job depends on the code of its own method alone.
    """

    implementation: ClassVar[str]

    def locate(self) -> str:
        """The function, as `module:name`."""
        return self.implementation

    def function(self) -> Callable[..., Any]:
        function: Callable[..., Any] = pkgutil.resolve_name(self.locate())
        return function


def check_known(key: str, name: str | None, known: Collection[str]) -> None:
    """For a setting that names another entry of the study."""
    if name is not None and name not in known:
        raise ValueError(f"{key}: the study has no '{name}'. {suggest(name, known)}")
