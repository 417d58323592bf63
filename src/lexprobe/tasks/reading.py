"""From a benchmark's settings to its items."""

from dataclasses import replace
from pathlib import Path

from lexprobe.data import catalogue
from lexprobe.data.items.declared import declared_kind, own_files
from lexprobe.data.items.shapes import kind_of_file
from lexprobe.runtime.errors import UserError
from lexprobe.study.benchmarks import WORD_KINDS, BenchmarkSettings
from lexprobe.tasks.benchmarks.items import Items, distinct
from lexprobe.tasks.benchmarks.kind import kind_named


def read_items(settings: BenchmarkSettings, store: Path | None = None) -> Items:
    """`store` is the token store of `settings.corpus`, for items that are drawn from one."""
    kind = declared_kind(settings)
    if (name := settings.dataset) is None:
        files = [store] if store else own_files(settings)
    else:
        files = catalogue.locate(name, checked=True)
    kind = kind or kind_of_file(files[0], settings)
    if settings.train and (name or kind in WORD_KINDS):
        raise UserError(f"`train` is for your own file of sentences. Leave it out for {files[0]}.")
    items = kind_named(kind).read(files, settings)
    return replace(items, kind=kind, dataset=name, word_columns=_word_columns(items))


def _word_columns(items: Items) -> list[list[str]]:
    words, found = set(items.words), []
    for column in items.columns.values():
        cells = (one for cell in column for one in (cell if isinstance(cell, list) else [cell]))
        found.append(distinct([one for one in cells if isinstance(one, str) and one in words]))
    return [own for own in found if own]
