"""Keeps the folders of the user's machine out of the report.

A path is known by its shape and not by its setting, so a new setting needs no change here.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator
from pathlib import PureWindowsPath
from typing import Any

HIDDEN = "[hidden]"
_OUTSIDE = re.compile(r"([/~]|\.\.[\\/]|[A-Za-z]:[\\/]).*\w", re.DOTALL)


class PathHider:
    """Shortens each path that leads out of the study's folder, alone or inside a sentence.

    One of `files` keeps its name, as in `[hidden]/glove.txt`. Anything else may be a folder, whose
    name may be the user's, so nothing of it is left.
    """

    def __init__(self, config: Any, run: Any, files: Iterable[str]) -> None:
        self._file_names = set(map(_name, files))
        # A word or an attribute can look like a path, as /r/aww does, but it starts elsewhere.
        self._tops = set(map(_top, _paths_in([config, run])))
        # A path may hold spaces, so only its known text can tell where it ends in a sentence.
        longest_first = sorted(set(_paths_in(config)), key=len, reverse=True)
        known = "|".join(map(re.escape, longest_first)) or "(?!)"
        self._in_sentence = re.compile(rf"(?<![\w./])(?:{known})(?!\w)")

    def hide(self, value: Any) -> Any:
        """`value`, with the paths hidden in every text that it holds."""
        match value:
            case _ if hasattr(value, "__html__"):  # a picture, or markup whose parts have been here
                return value
            case str() if _top(value) in self._tops and _leads_out(value):
                return self._shortened(value)
            case str():
                return self._in_sentence.sub(lambda found: self._shortened(found[0]), value)
            case dict():
                return {self.hide(key): self.hide(item) for key, item in value.items()}
            case list() | tuple():
                return [*map(self.hide, value)]
        return value

    def _shortened(self, path: str) -> str:
        return f"{HIDDEN}/{name}" if (name := _name(path)) in self._file_names else HIDDEN


def _paths_in(value: Any) -> Iterator[str]:
    match value:
        case str() if _leads_out(value):
            yield value
        case dict():
            yield from _paths_in([*value, *value.values()])
        case list():
            for item in value:
                yield from _paths_in(item)


def _leads_out(text: str) -> bool:
    return bool(_OUTSIDE.match(posixpath.normpath(text)))


def _top(path: str) -> str:
    return path.lstrip("/").partition("/")[0]


def _name(path: str) -> str:
    return PureWindowsPath(path).name  # which splits at either kind of slash
