"""Outputs that appear whole or not at all, and the versioned folders that lexprobe stores."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from lexprobe.runtime.errors import UserError
from lexprobe.runtime.integrity import check_records, damaged, flush, record_of
from lexprobe.runtime.scratch import is_scratch, scratch_folder, sweep

META = "meta.json"
_RECORDS = "stored_files"
MOVING = ".lexprobe-moving"  # says which files are ours while the folder has no META


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yield a path to write a file or folder at; it becomes `target` only on success.

    Files replace those of the same name, so check a name that the user gave. No other file is lost.
    """
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(target.parent) as holder:
        draft = holder / target.name
        yield draft
        flush_for(target, [*draft.rglob("*"), draft])
        if draft.is_dir() and target.is_dir():
            for path in target.rglob("*"):
                if not (draft / path.relative_to(target)).exists():
                    raise UserError(f"{path} would be lost with its folder. Move it, or delete it.")
            target.rename(holder / f"{target.name}.old")
        draft.replace(target)


def flush_for(target: Path, paths: Iterable[Path]) -> None:
    if not is_scratch(target):  # which nothing reads after a power cut
        flush(path for path in paths if not path.is_symlink())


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

    `meta` is read after the block. The files stored there before go, and the user's stay.
    """
    check_can_store(target, kind)
    target = target.resolve()
    is_new = not target.exists()
    target.mkdir(parents=True, exist_ok=True)
    try:
        with scratch_folder(target) as holder:
            (draft := holder / "stored").mkdir()
            yield draft
            records = {file.name: record_of(file) for file in sorted(draft.iterdir())}
            stamp = {"format": kind, "format_version": version, _RECORDS: records}
            write_json(draft / META, {**meta, **stamp})
            check_can_store(target, kind, records)
            _move_in(draft, target, list(records))
    finally:
        if is_new:
            with suppress(OSError):  # unless it is empty
                target.rmdir()


def _move_in(draft: Path, target: Path, names: list[str]) -> None:
    flush_for(target, draft.iterdir())
    earlier = stored_names(target)
    write_json(target / MOVING, {_RECORDS: sorted({*earlier, *names})})
    (target / META).unlink(missing_ok=True)
    for name in earlier - {*names, META}:
        (target / name).unlink()
    for name in names:
        (draft / name).replace(target / name)
    flush_for(target, [target])
    (draft / META).replace(target / META)
    (target / MOVING).unlink()


def check_can_store(target: Path, kind: str, names: Iterable[str] = ()) -> None:
    """Refuse a target that holds something else, or files of these `names` that are the user's.

    Call it before slow work, too.
    """
    if target.exists() and not target.is_dir():
        raise UserError(f"{target} is a file, but a {kind} is a folder. Choose another name.")
    sweep(target.absolute().parent)  # where a command works until `target` exists
    if os.path.lexists(target / META) and _read(target / META).get("format") != kind:
        raise UserError(f"{target} holds a {META} that is not a {kind}'s. Choose another folder.")
    ours = stored_names(target)
    for name in names:
        if name not in ours and os.path.lexists(target / name):
            raise UserError(
                f"{target / name} is not part of a {kind} that lexprobe stored, and would be "
                "overwritten. Move it, or choose another folder."
            )


def stored_names(folder: Path) -> set[str]:
    """The files in `folder` that lexprobe can show that it wrote."""
    names = set(_read(folder / MOVING).get(_RECORDS, ()))
    if "format_version" in (meta := _read(folder / META)):
        names |= {META, *(meta[_RECORDS] if _RECORDS in meta else _unlisted_names(folder, meta))}
    return {path.name for path in folder.glob("*") if path.name in names and path.is_file()}


def read_meta(
    folder: Path,
    kind: str,
    version: int,
    check_unrecorded: Callable[[Path, dict[str, Any]], None] | None = None,
) -> dict[str, Any]:
    """What `stored_folder` was given as `meta`, once kind, version and every file are checked.

    `check_unrecorded` stands in for the checksums in a folder that was stored without any.
    """
    meta = _read(folder / META)
    if not meta and (folder / META).is_file():
        raise UserError(
            f"{folder / META} is damaged, or is not a lexprobe {kind}'s. Copy the folder again "
            f"from a good copy, or make the {kind} again in a new folder."
        )
    if meta.pop("format", None) != kind:
        raise UserError(f"{folder} is not a finished lexprobe {kind}: it has no valid {META}.")
    if (found := meta.pop("format_version")) > version:
        raise UserError(f"{folder} is a {kind} of format {found}. Upgrade lexprobe to open it.")
    try:
        if _RECORDS in meta:
            check_records(folder, meta.pop(_RECORDS))
        elif check_unrecorded:
            check_unrecorded(folder, meta)
    except FileNotFoundError as error:
        raise damaged(Path(error.filename), "it is missing") from None
    return meta


def _read(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except FileNotFoundError, IsADirectoryError, NotADirectoryError, TypeError, ValueError:
        return {}


def _unlisted_names(folder: Path, meta: Mapping[str, Any]) -> list[str]:
    """The files of a folder from a release whose `meta.json` did not list them."""
    match meta.get("format"):
        case "space":
            sparse = ["starts.npy", "columns.npy", "values.npy", "contexts.txt"]
            counts = ["counts.npy"] if meta.get("has_counts") else []
            return ["words.txt", *counts, *(sparse if meta.get("sparse") else ["vectors.npy"])]
        case "token store":
            tags = ["tags.npy"] if "relations" in meta else []
            parses = ["heads.npy", "relations.npy"] if meta.get("relations") else []
            return ["ids.npy", "words.txt", "rare.txt", "counts.npy", *tags, *parses]
        case "set of phrase vectors":
            ends = ["words", "counts", "vectors"]
            return [path.name for end in ends for path in folder.glob(f"*.{end}.npy")]
    return []
