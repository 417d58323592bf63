"""From kinds and `--set KEY=VALUE` to checked settings."""

from collections.abc import Collection, Mapping, Sequence
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

import yaml

from lexprobe.runtime.errors import UserError, suggest
from lexprobe.study.load import validate
from lexprobe.study.models import CountSettings, ModelSettings
from lexprobe.study.settings import Settings

_GIVEN_AS_ARGUMENTS = ("kind", "path", "dataset", "sweep")


def settle(
    sections: Mapping[str, tuple[type[Settings], Mapping[str, Any]]],
    changes: Sequence[str],
    unused: Collection[str] = (),
    settable: Collection[str] = (),
) -> list[Any]:
    """The settings of each section, from its given values and the `changes` that are its own.

    A change goes to every section that has its key, or to one alone as `section.key=value`.
    `unused` names, in that form, the keys that have no effect on this command. `settable` are keys
    that other commands take as arguments, and this one as changes.
    """
    values = {name: dict(given) for name, (_, given) in sections.items()}
    owners: dict[str, list[str]] = {}
    for name, (model, _) in sections.items():
        for key in model.model_fields:
            is_argument = key in _GIVEN_AS_ARGUMENTS and key not in settable
            if not is_argument and f"{name}.{key}" not in unused:
                owners.setdefault(key, []).append(name)
    qualified = {f"{name}.{key}": [name] for key, names in owners.items() for name in names}
    for change in changes:
        typed, equals, text = change.partition("=")
        if not equals:
            raise UserError(f"--set {change}: write it as KEY=VALUE, such as --set seed=2.")
        typed = typed.strip().replace("-", "_")
        known = qualified if "." in typed else owners
        if typed not in known:
            if any(typed in (key, key.partition(".")[2]) for key in unused):
                raise UserError(f"--set {change}: this command has no use for it. Leave it out.")
            raise UserError(
                f"--set {change}: '{typed}' is not a setting of this {' or '.join(sections)}. "
                f"{suggest(typed, known)}"
            )
        key = typed.rpartition(".")[2]
        for name in known[typed]:
            annotation = sections[name][0].model_fields[key].annotation
            values[name][key] = _value(text, annotation, change)
    return [validate(model, values[name], name) for name, (model, _) in sections.items()]


def all_but(section: str, model: type[Settings], used: Collection[str]) -> list[str]:
    """A section's other keys, as `settle` takes them in `unused`."""
    return [f"{section}.{key}" for key in model.model_fields if key not in used]


def model_named(kind: str) -> type[Settings]:
    return kind_named(kind, {"ppmi": CountSettings, **kinds_of(ModelSettings)}, "--model")


def kind_named(kind: str, kinds: Mapping[str, type[Settings]], option: str) -> type[Settings]:
    if kind not in kinds:
        raise UserError(f"{option} {kind}: there is no such kind. {suggest(kind, kinds)}")
    return kinds[kind]


def kinds_of(union: Any) -> dict[str, type[Settings]]:
    """The members of a union of settings, by their `kind`."""
    return {model.model_fields["kind"].default: model for model in get_args(get_args(union)[0])}


def _value(text: str, annotation: Any, change: str) -> Any:
    """Text stays text, for the setting's own type to read; lists and mappings are YAML."""
    types = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else [annotation]
    origins = {get_origin(one) for one in types if one is not NoneType}
    if text.startswith(("[", "{")) and origins & {list, tuple, dict}:
        try:
            return yaml.load(text, yaml.BaseLoader)
        except (yaml.YAMLError, RecursionError) as error:
            raise UserError(f"--set {change}: this is no valid list or mapping: {error}") from None
    if origins <= {list, tuple}:
        return [item.strip() for item in text.split(",")]
    return None if text == "null" and NoneType in types else text
