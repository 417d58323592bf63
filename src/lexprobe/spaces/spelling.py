"""Open vectors whose language, prefix or tags the user gave, for some words or for all."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from lexprobe.corpus.words.word_table import WordTable
from lexprobe.runtime.errors import UserError
from lexprobe.spaces.lookup import possible_entries
from lexprobe.spaces.lookup_notes import explain_entries
from lexprobe.spaces.open import open_space
from lexprobe.spaces.space import Space
from lexprobe.study.spelling import SpellingSettings


def open_spelt(
    path: Path,
    settings: SpellingSettings,
    tables: Iterable[WordTable] | None = None,
    *,
    unpickle: bool = False,
) -> Space:
    """A file need give only the entries that may stand for the words of `tables`.

    With a prefix the space holds only the entries that have it, and they lose it.
    """
    given: dict[str, Any] = settings.model_dump(
        include=set(SpellingSettings.model_fields), exclude_defaults=True
    )
    prefix = settings.entry_prefix
    wanted = None
    if tables is not None and not path.is_dir():
        wanted = {prefix + entry for entry in possible_entries(tables, given)}
    space = open_space(path, wanted, unpickle=unpickle)
    if space.meta.get("normalising"):
        given.pop("language", None)  # a trained space keeps the rules that it was made with
    whole = space = replace(space, meta=space.meta | given)
    if prefix:
        space = space.subset([at for at, one in enumerate(space.words) if one.startswith(prefix)])
        space = replace(space, words=[entry.removeprefix(prefix) for entry in space.words])
        if wanted is None and not space.words:
            raise UserError(f"No entry begins with '{prefix}'. {explain_entries(whole, [])}")
    return space
