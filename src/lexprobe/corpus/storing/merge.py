"""Joining encoded shards into one token store, whose bytes do not depend on the split."""

import hashlib
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from lexprobe.corpus.readers.coca import refuse_repeated_texts
from lexprobe.corpus.store import FORMAT_VERSION, KIND, Break, is_bare_line_end
from lexprobe.corpus.storing.labels import merge_labels
from lexprobe.corpus.storing.parts import SHARD_KIND, SHARD_VERSION, Part
from lexprobe.corpus.storing.vocabulary import normalising_of, write_vocabulary
from lexprobe.corpus.tokens.scan import ENDS_DOCUMENT, renumber
from lexprobe.corpus.tokens.type_table import TypeTable
from lexprobe.runtime.arrays import Int32s, Ints
from lexprobe.runtime.errors import UserError, hint
from lexprobe.runtime.files import read_meta, stored_folder
from lexprobe.runtime.progress import log
from lexprobe.runtime.threads import map_parts
from lexprobe.study.corpora import VocabularySettings

_DIGEST_BYTES = 1 << 22


def merge_shards(
    folders: Sequence[Path], settings: VocabularySettings, out: Path, *, threads: int
) -> None:
    """Write the token store `out` from encoded shards, in the order of their plan."""
    shards = [(folder, read_meta(folder, SHARD_KIND, SHARD_VERSION)) for folder in folders]
    corpus = shards[0][1]["corpus"]
    parts = [Part(folder, **part) for folder, shard in shards for part in shard["parts"]]
    refuse_repeated_texts({key: name for part in parts for key, name in part.notes.items()})
    if not (parts := _share_breaks(parts)):
        raise UserError(f"The corpus {corpus} holds no words. Check `path` and `format`.")
    parts[-1].break_after = ENDS_DOCUMENT

    meta: dict[str, Any] = {"boundary": settings.boundary}
    if parser := shards[0][1]["parts"][0]["notes"].get("parser"):  # that of the first file
        meta["parser"] = parser
    with (
        stored_folder(out, KIND, FORMAT_VERSION, meta) as folder,
        tempfile.TemporaryDirectory(dir=folder) as scratch,
    ):
        parts, types = _join_types(parts, settings.max_tokens or sys.maxsize, Path(scratch))
        normalising = normalising_of(types, settings, by_parser=bool(parser))
        id_of_type, n_words = write_vocabulary(folder, types, settings, normalising, corpus)
        offsets = create_ids(folder / "ids.npy", parts)

        def copy(place: int) -> Ints:
            new_ids = id_of_type[np.fromfile(Path(scratch, str(place)), np.int32)]
            return write_ids(folder / "ids.npy", offsets[place], parts[place], new_ids)

        n_whole, n_inner = np.sum(map_parts(copy, range(len(parts)), threads), axis=0).tolist()
        meta["line_ends"] = {"whole": n_whole, "running_on": n_inner}
        meta["normalising"] = normalising
        meta["n_tokens"] = int(types.counts.sum())
        annotation_files = merge_labels(parts, folder, meta, corpus)
        meta["digest"] = _digest(folder, annotation_files, meta, threads)
    log.info("%s tokens, %s words", f"{meta['n_tokens']:,}", f"{n_words:,}")
    if settings.boundary == "auto" and n_whole:
        log.info(
            "Windows stop at the ends of %s lines that were taken for whole sentences or "
            "paragraphs. If the text is hard-wrapped, set %s.",
            f"{n_whole:,}",
            hint("boundary", "paragraph"),
        )


def create_ids(path: Path, parts: list[Part]) -> list[int]:
    """Start the array of ids. Returns the byte at which each part goes."""
    lengths = [part.n_entries + bool(part.break_after) for part in parts]
    with path.open("wb") as file:
        header = {"descr": "<i4", "fortran_order": False, "shape": (sum(lengths),)}
        np.lib.format.write_array_header_1_0(file, header)
        offsets: list[int] = (file.tell() + 4 * np.cumsum([0, *lengths], dtype=np.int64)).tolist()
        file.truncate(offsets.pop())
    return offsets


def write_ids(path: Path, offset: int, part: Part, new_ids: Int32s) -> Ints:
    """Returns how many lines within paragraphs are whole units, and how many run on."""
    n_lines = np.zeros(2, np.int64)
    # Not through a memory map, where a full disk is a crash and not an error.
    with path.open("r+b") as file:
        file.seek(offset)
        last = np.array([-part.break_after] if part.break_after else [], np.int32)
        for ids in chain(part.read_ids(), [last]):
            renumber(ids, new_ids)
            file.write(ids.data)
            n_lines[0] += np.count_nonzero(ids < -int(Break.WHOLE_LINE))
            n_lines[1] += np.count_nonzero(is_bare_line_end(ids))
    return n_lines


def _share_breaks(parts: list[Part]) -> list[Part]:
    """The parts that hold tokens, each with all that ends between it and the next."""
    filled: list[Part] = []
    for part in parts:
        if filled:
            filled[-1].break_after |= part.break_before if part.n_entries else part.break_after
            if filled[-1].break_after & Break.PARAGRAPH:  # as if the gap had been read in one go
                filled[-1].break_after &= ENDS_DOCUMENT
        if part.n_entries:
            filled.append(part)
    return filled


def _join_types(parts: list[Part], wanted: int, scratch: Path) -> tuple[list[Part], TypeTable]:
    """The parts with the first `wanted` tokens, and their types. Numberings go to `scratch`."""
    types = TypeTable(1 << 19)
    used: list[Part] = []
    for part in parts:
        lines, counts = part.file("types").read_bytes(), np.fromfile(part.file("counts"), np.int64)
        if counts.sum() >= wanted:
            part, counts = _shortened(part, wanted, len(counts))
            lines = b"\n".join([*lines.split(b"\n")[: len(counts)], b""])
        (scratch / str(len(used))).write_bytes(types.add_lines(lines, counts).data)
        used.append(part)
        if not (wanted := wanted - int(counts.sum())):
            break
    return used, types


def _shortened(part: Part, n_tokens: int, n_types: int) -> tuple[Part, Ints]:
    """A part up to that token, and the counts of the types that have occurred by then."""
    counts, n_entries = np.zeros(n_types, np.int64), 0
    for ids in part.read_ids():
        places = np.flatnonzero(ids >= 0)[:n_tokens]
        np.add.at(counts, ids[places], 1)
        if not (n_tokens := n_tokens - len(places)):
            n_entries += int(places[-1]) + 1
            break
        n_entries += len(ids)
    return replace(part, n_entries=n_entries, break_after=ENDS_DOCUMENT), counts[counts > 0]


def _digest(folder: Path, annotation_files: list[str], meta: dict[str, Any], threads: int) -> str:
    def of_block(block: tuple[Path, int]) -> bytes:
        with block[0].open("rb") as file:
            file.seek(block[1])
            return hashlib.sha256(file.read(_DIGEST_BYTES)).digest()

    files = [folder / name for name in ("words.txt", "rare.txt", "ids.npy", *annotation_files)]
    blocks = [(file, at) for file in files for at in range(0, file.stat().st_size, _DIGEST_BYTES)]
    digests = map_parts(of_block, blocks, threads)
    return hashlib.sha256(b"".join([ascii(meta).encode(), *digests])).hexdigest()
