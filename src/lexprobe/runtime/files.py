"""Outputs that appear whole or not at all, and the versioned folders that lexprobe stores."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lexprobe.runtime.errors import UserError
from lexprobe.runtime.scratch import abandoned_in, scratch_folder, sweep

META = "meta.json"
_STORED = "stored"


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yield a path to write a file or folder at; it replaces `target` only on success."""
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(target.parent) as holder:
        draft = holder / target.name
        yield draft
        if draft.is_dir() and target.is_dir():
            target.rename(holder / f"{target.name}.old")
        draft.replace(target)


def write_text(target: Path, text: str) -> None:
    with staged(target) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def write_json(target: Path, content: Any) -> None:
    write_text(target, json.dumps(content, indent=2, ensure_ascii=False, allow_nan=False) + "\n")


def write_words(target: Path, words: Iterable[str]) -> None:
    write_text(target, "".join(f"{word}\n" for word in words))


def read_words(path: Path) -> list[str]:
    # Not splitlines(): a word may hold a form feed or another Unicode line separator.
    return path.read_bytes().decode("utf-8").split("\n")[:-1]


@contextmanager
def stored_folder(target: Path, kind: str, version: int, meta: Mapping[str, Any]) -> Iterator[Path]:
    """Yield an empty folder to fill. On success its files move to `target`, `meta.json` last.

    `meta` is read after the block. Other files in `target` are the user's, and stay.
    """
    check_can_store(target, kind)
    target.mkdir(parents=True, exist_ok=True)
    try:
        with scratch_folder(target) as holder:
            (draft := holder / _STORED).mkdir()
            yield draft
            write_json(draft / META, {**meta, "format": kind, "format_version": version})
            _move_in(draft, target)
    finally:
        if not any(target.iterdir()):
            target.rmdir()


def _move_in(draft: Path, target: Path) -> None:
    (target / META).unlink(missing_ok=True)
    for path in sorted(draft.iterdir(), key=lambda path: (path.name == META, path.name)):
        path.replace(target / path.name)


def check_can_store(target: Path, kind: str) -> None:
    """Refuse a target that holds something else. Call it before slow work, too.

    It first clears up after a run that was killed while it made `target`.
    """
    if target.exists() and not target.is_dir():
        raise UserError(f"{target} is a file, but a {kind} is a folder. Choose another name.")
    sweep(target.absolute().parent)  # where a command works until `target` exists
    for holder in abandoned_in(target):
        if (holder / _STORED / META).exists() and not (target / META).exists():
            _move_in(holder / _STORED, target)  # it was killed while its files moved
    if (target / META).exists() and _meta(target).get("format") != kind:
        raise UserError(f"{target} holds a {META} that is not a {kind}'s. Choose another folder.")


def read_meta(folder: Path, kind: str, version: int) -> dict[str, Any]:
    """What `stored_folder` was given as `meta`, once the folder's kind and version are checked."""
    meta = _meta(folder)
    if meta.pop("format", None) != kind:
        raise UserError(f"{folder} is not a finished lexprobe {kind}: it has no valid {META}.")
    if (found := meta.pop("format_version")) > version:
        raise UserError(f"{folder} is a {kind} of format {found}. Upgrade lexprobe to open it.")
    return meta


def _meta(folder: Path) -> dict[str, Any]:
    try:
        return dict(json.loads((folder / META).read_bytes()))
    except (FileNotFoundError, NotADirectoryError, TypeError, ValueError):
        return {}
