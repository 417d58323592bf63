"""From a mapping to checked settings, with errors that name the key and the fix."""

import reprlib
from collections.abc import Iterator, Mapping
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from lexprobe.runtime.errors import UserError, suggest

MAX_ERRORS_SHOWN = 10


def validate(kind: Any, mapping: Any, where: str, context: Any = None) -> Any:
    """`mapping` as an instance of `kind`, a settings model or a union of them.

    Values may be text, as in `--set dim=300`: each setting's type decides what they mean.
    `where` opens the error message.
    """
    try:
        return TypeAdapter(kind).validate_python(mapping, context=context)
    except ValidationError as error:
        problems = list(dict.fromkeys(_explain(kind, details) for details in error.errors()))
        lines = [f"{where}: {problem}" for problem in problems[:MAX_ERRORS_SHOWN]]
        raise UserError("\n".join(lines)) from None


def _explain(kind: Any, error: ErrorDetails) -> str:
    place, context = list(error["loc"]), error.get("ctx", {})
    key = place.pop() if error["type"] in ("extra_forbidden", "missing") else None
    keys, types = _follow(kind, place)
    kinds = [tag for one in types if (tag := _tag(one))]
    match error["type"]:
        case "extra_forbidden":
            known = [name for one in types if _is_model(one) for name in one.model_fields]
            problem = f"unknown key '{key}'. {suggest(str(key), known)}"
        case "missing":
            problem = f"'{key}' is missing."
        case "union_tag_invalid":
            problem = f"unknown kind '{context['tag']}'. {suggest(context['tag'], kinds)}"
        case "union_tag_not_found":
            problem = f"'kind' is missing. Choose from: {', '.join(kinds)}."
        case "value_error":
            problem = str(context["error"])
        case _:
            problem = f"{error['msg']}, but it is {reprlib.repr(error['input'])}."
    return f"{'.'.join(keys)}: {problem}" if keys else problem


def _follow(kind: Any, place: list[int | str]) -> tuple[list[str], list[Any]]:
    """The user's keys in pydantic's error location, and the types that may stand there."""
    keys, types = [], list(_alternatives(kind))
    for step in place:
        if chosen := [one for one in types if len(types) > 1 and step in _labels(one)]:
            types = chosen
        elif inside := [inner for one in types for inner in _inside(one, step)]:
            keys.append(str(step))
            types = inside
    return keys, types


def _alternatives(kind: Any) -> Iterator[Any]:
    if get_origin(kind) is Annotated:
        yield from _alternatives(get_args(kind)[0])
    elif get_origin(kind) in (Union, UnionType):
        for member in get_args(kind):
            yield from _alternatives(member)
    elif kind is not type(None):
        yield kind


def _inside(kind: Any, step: int | str) -> Iterator[Any]:
    if _is_model(kind) and step in kind.model_fields:
        yield from _alternatives(kind.model_fields[step].annotation)
    elif get_origin(kind) in (dict, Mapping):
        yield from _alternatives(get_args(kind)[1])
    elif get_origin(kind) in (list, tuple) and isinstance(step, int):
        yield from _alternatives(get_args(kind)[0])


def _is_model(kind: Any) -> bool:
    return get_origin(kind) is None and isinstance(kind, type) and issubclass(kind, BaseModel)


def _tag(kind: Any) -> str | None:
    has_tag = _is_model(kind) and "kind" in kind.model_fields
    return str(kind.model_fields["kind"].default) if has_tag else None


def _labels(kind: Any) -> tuple[str | None, ...]:
    """What pydantic calls this member of a union in an error's location."""
    return (_tag(kind), kind.__name__) if _is_model(kind) else ()
