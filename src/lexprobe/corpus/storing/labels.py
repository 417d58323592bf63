"""Tags and parses on their way from a reader, through a shard's parts, into a token store."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexprobe.corpus.readers.content import LABEL, Labels
from lexprobe.corpus.storing.parts import ENTRIES_AT_ONCE, Part
from lexprobe.runtime.arrays import Int32s
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.progress import log

MAX_RELATIONS = 10_000


def write_labels(part: Part, ids: Int32s, waiting: Labels) -> None:
    """Move the labels of `ids`, which are about to join the part, from `waiting` to its file.

    No break stands inside a sentence, so a head is as many entries away as it is tokens.
    """
    places = np.flatnonzero(ids >= 0)
    part.relations = list(waiting.relations)
    _check_relations(part.relations, "A corpus")
    records = np.zeros(len(ids), LABEL)
    records[places] = waiting.take(len(places))
    with part.file("labels").open("ab") as file:
        file.truncate(part.n_entries * LABEL.itemsize)  # zeros for plain text in between
        file.write(records.tobytes())


def merge_labels(parts: list[Part], folder: Path, meta: dict[str, Any], corpus: str) -> list[str]:
    """Write the store's annotation, if its tokens have any. Returns the files' names."""
    n_labelled, used = 0, set[str]()
    for part in parts:
        for records in _read(part) if part.relations else ():
            n_labelled += int(np.count_nonzero(records["tags"] | records["relations"]))
            found = np.flatnonzero(np.bincount(records["relations"]))
            used.update(part.relations[number] for number in found if number)
    if not n_labelled:
        return []
    if (share := n_labelled / meta["n_tokens"]) < 0.9:
        log.warning("Only %.0f%% of the tokens of %s are tagged or parsed.", 100 * share, corpus)
    meta["relations"] = names = ["", *sorted(used)] if used else []
    _check_relations(names, corpus)
    fields = ["tags", "heads", "relations"] if used else ["tags"]
    _write_arrays(parts, folder, fields, {name: number for number, name in enumerate(names)})
    return [f"{name}.npy" for name in fields]


def _write_arrays(
    parts: list[Part], folder: Path, fields: list[str], numbers: dict[str, int]
) -> None:
    shape = (sum(part.n_entries + bool(part.break_after) for part in parts),)
    with ExitStack() as stack:
        files = {name: stack.enter_context((folder / f"{name}.npy").open("wb")) for name in fields}
        for name, file in files.items():
            header = {"descr": LABEL[name].str, "fortran_order": False, "shape": shape}
            np.lib.format.write_array_header_1_0(file, header)
        for part in parts:
            renumbered = np.array([numbers.get(name, 0) for name in part.relations or [""]])
            for records in _read(part):
                records["relations"] = renumbered[records["relations"]]
                for name, file in files.items():
                    file.write(records[name].tobytes())
            for name, file in files.items():
                file.write(bytes(LABEL[name].itemsize * bool(part.break_after)))


def _read(part: Part) -> Iterator[NDArray[np.void]]:
    """A record for each entry. A token whose head `max_tokens` cut off has no parse."""
    for first in range(0, part.n_entries, ENTRIES_AT_ONCE):
        records = np.zeros(min(ENTRIES_AT_ONCE, part.n_entries - first), LABEL)
        if part.relations:
            with part.file("labels").open("rb") as file:  # it ends at the last labelled token
                file.seek(first * LABEL.itemsize)
                file.readinto(records.view(np.uint8).data)
            cut_off = first + np.arange(len(records)) + records["heads"] >= part.n_entries
            records["heads"][cut_off] = records["relations"][cut_off] = 0
        yield records


def _check_relations(names: list[str], corpus: str) -> None:
    if len(names) > MAX_RELATIONS:
        raise UserError(
            f"{corpus} has over {MAX_RELATIONS:,} different relations, such as {names[-1]!r:.40}. "
            "Put the relation's name alone in CoNLL-U's eighth field."
        )
