"""From keyword arguments and `--set KEY=VALUE` to checked settings."""

import reprlib
from collections.abc import Collection, Iterable, Mapping
from types import NoneType, UnionType
from typing import Any, NamedTuple, Union, get_args, get_origin

from lexprobe.api.calls import wrong_type
from lexprobe.runtime.errors import UserError, suggest
from lexprobe.study.load import validate
from lexprobe.study.settings import Settings

_GIVEN_AS_ARGUMENTS = ("kind", "path", "dataset", "sweep")


class Section(NamedTuple):
    """One group of a command's settings. Changes override its `defaults`, but not what is `given`.

    `unused` are the keys that have no effect on this command. `settable` are keys that other
    commands take as arguments, and this one as changes.
    """

    model: type[Settings]
    given: Mapping[str, Any] = {}
    unused: Collection[str] = ()
    defaults: Mapping[str, Any] = {}
    settable: Collection[str] = ()

    def only(self, *used: str) -> Section:
        return self._replace(unused=[key for key in self.model.model_fields if key not in used])


class Change(NamedTuple):
    """`key` may be `section.key`. `written` is how the user gave it, and opens its errors."""

    key: str
    value: Any
    written: str


def changes_in(keywords: Mapping[str, Any]) -> list[Change]:
    """The command line passes its texts under the keyword `--set`, which no setting can have."""
    changes = [
        Change(key.replace("__", "."), value, f"{key}={reprlib.repr(value)}")
        for key, value in keywords.items()
        if key != "--set"
    ]
    for typed in keywords.get("--set", []):
        key, equals, text = typed.partition("=")
        if not equals:
            raise UserError(f"--set {typed}: write it as KEY=VALUE, such as --set seed=2.")
        changes.append(Change(key.strip().replace("-", "_"), text, f"--set {typed}"))
    return changes


def settle(changes: Iterable[Change], **sections: Section) -> list[Any]:
    """The settings of each section. A change goes to all that have its key, or to the one named."""
    values = {name: dict(section.defaults) for name, section in sections.items()}
    owners: dict[str, list[str]] = {}
    for name, section in sections.items():
        for key in section.model.model_fields:
            is_argument = key in _GIVEN_AS_ARGUMENTS and key not in section.settable
            if not is_argument and key not in section.unused:
                owners.setdefault(key, []).append(name)
    qualified = {f"{name}.{key}": [name] for key, names in owners.items() for name in names}
    for change in changes:
        known, key = qualified if "." in change.key else owners, change.key.rpartition(".")[2]
        if change.key not in known:
            named = (one for name, one in sections.items() if change.key in (key, f"{name}.{key}"))
            if any(key in section.unused for section in named):
                raise UserError(f"{change.written}: this command has no use for it. Leave it out.")
            raise UserError(
                f"{change.written}: '{change.key}' is not a setting of this "
                f"{' or '.join(sections)}. {suggest(change.key, known)}"
            )
        for name in known[change.key]:
            values[name][key] = _value(change, sections[name].model.model_fields[key].annotation)
    return [validate(s.model, {**values[name], **s.given}, name) for name, s in sections.items()]


def model_named(kind: str) -> Section:
    from lexprobe.study.models import CountSettings, ModelSettings

    return kind_named(kind, {"ppmi": CountSettings, **kinds_of(ModelSettings)}, "--model")


def kind_named(kind: str, kinds: Mapping[str, type[Settings]], option: str) -> Section:
    if not isinstance(kind, str):
        raise wrong_type(option.lstrip("-"), kind, f"one of {', '.join(map(repr, kinds))}")
    if kind not in kinds:
        raise UserError(f"{option} {kind}: there is no such kind. {suggest(kind, kinds)}")
    return Section(kinds[kind])


def kinds_of(union: Any) -> dict[str, type[Settings]]:
    """The members of a union of settings, by their `kind`."""
    return {model.model_fields["kind"].default: model for model in get_args(get_args(union)[0])}


def _value(change: Change, annotation: Any) -> Any:
    """Typed text stays text, for the setting's own type to read; lists and mappings are YAML."""
    types = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else [annotation]
    origins, text = {get_origin(one) for one in types if one is not NoneType}, change.value
    if not change.written.startswith("--set"):
        return [text] if isinstance(text, str) and origins <= {list, tuple} else change.value
    if text.startswith(("[", "{")) and origins & {list, tuple, dict}:
        import yaml

        try:
            return yaml.load(text, yaml.BaseLoader)
        except (yaml.YAMLError, RecursionError) as error:
            problem = f"this is no valid list or mapping: {error}"
            raise UserError(f"{change.written}: {problem}") from None
    if origins <= {list, tuple}:
        return [item.strip() for item in text.split(",")]
    return None if text == "null" and NoneType in types else text
