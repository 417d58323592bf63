"""Encoding one shard: its text becomes ids of tokens as written, in parts that run in parallel."""

import re
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from lexprobe.corpus.files.formats import Format, may_be
from lexprobe.corpus.files.pieces import AMPLE_BYTES_PER_TOKEN, Piece, Shard, divide
from lexprobe.corpus.processes import in_processes
from lexprobe.corpus.readers import coca, conllu
from lexprobe.corpus.readers.reading import PLAIN_READERS, Enough, Reader, Reading, TextKind
from lexprobe.corpus.store import Break, is_bare_line_end
from lexprobe.corpus.storing.labels import write_labels
from lexprobe.corpus.storing.parts import SHARD_KIND, SHARD_VERSION, Part
from lexprobe.corpus.tokens.characters import GIVEN_TOKENS, RUNNING_TEXT
from lexprobe.corpus.tokens.tokenise import Tokeniser
from lexprobe.runtime.files import stored_folder
from lexprobe.runtime.progress import Progress
from lexprobe.runtime.threads import stream_parts

PART_BYTES = 16 << 20
PYTHON_PART_BYTES = 4 << 20
MAX_PARTS = 32

_READERS: dict[Format, Reader] = {
    **PLAIN_READERS,
    "coca": Reader(coca.read, None, tokenised=True),
    "conllu": Reader(conllu.read, re.compile(rb"\n\r?\n"), tokenised=True),
}
# Reading these is mostly Python's work, which threads cannot share.
_PYTHON_FORMATS = _READERS.keys() - {"text", "wikiextractor", "gcide"}


def encode_shard(shard: Shard, out: Path, *, threads: int) -> int:
    """Write the folder `out`, for `merge_shards`. Its bytes do not depend on `threads`.

    Returns how many tokens were read. Of those, only the first `shard.enough` are sure to follow
    one another.
    """
    meta: dict[str, Any] = {"corpus": shard.corpus or shard.spans[0].path}
    parts: list[Part] = []
    n_tokens, stretches = 0, [shard.pieces]
    if shard.enough:
        stretches = divide(shard.pieces, max(PART_BYTES, AMPLE_BYTES_PER_TOKEN * shard.enough))
    with stored_folder(out, SHARD_KIND, SHARD_VERSION, meta) as folder:
        for pieces in stretches:
            wanted = shard.enough and shard.enough - n_tokens
            parts += _encode_pieces(folder, len(parts), shard, pieces, wanted, threads)
            n_tokens = sum(part.n_tokens for part in parts)
            if shard.enough and n_tokens >= shard.enough:
                break
        meta["parts"] = [part.describe() for part in parts]
    return n_tokens


def _encode_pieces(
    folder: Path, first: int, shard: Shard, pieces: list[Piece], enough: int | None, threads: int
) -> list[Part]:
    in_python = may_be(pieces[0].path, pieces[0].format, shard.encoding, _PYTHON_FORMATS)
    text_bytes = sum(piece.text_bytes for piece in pieces)
    groups = divide(pieces, _part_bytes(text_bytes, PYTHON_PART_BYTES if in_python else PART_BYTES))
    progress = Progress("Reading text", len(groups))
    spread = in_processes if in_python else stream_parts
    encode = partial(_encode_part, folder, shard, enough)
    parts = []
    for part in spread(encode, enumerate(groups, first), min(threads, len(groups))):
        progress.advance()
        parts.append(part)
    return parts


def _part_bytes(text_bytes: int, at_least: int) -> int:
    """A size that gives a power of two of parts, which most numbers of threads share evenly."""
    n_parts = min(MAX_PARTS, 1 << max(0, (text_bytes // at_least).bit_length() - 1))
    return text_bytes // n_parts + 16


def _encode_part(
    folder: Path, shard: Shard, enough: int | None, group: tuple[int, list[Piece]]
) -> Part:
    index, pieces = group
    tokeniser = Tokeniser(shard.language, segment=shard.segment)
    part = Part(folder, index)
    in_whole_lines = False
    with part.file("ids").open("wb") as file:

        def take(text: bytes, kind: TextKind) -> None:
            nonlocal in_whole_lines
            in_whole_lines = kind == "whole lines"
            for ids in tokeniser.feed(text, GIVEN_TOKENS if kind == "tokens" else RUNNING_TEXT):
                if in_whole_lines:
                    ids[is_bare_line_end(ids)] -= int(Break.WHOLE_LINE)
                if ids[0] < 0 and not part.n_entries:
                    part.break_before, ids = -int(ids[0]), ids[1:]
                file.write(ids.data)
                if len(labels.waiting):
                    write_labels(part, ids, labels)
                part.n_entries += len(ids)
                part.n_tokens += int(np.count_nonzero(ids >= 0))
                if enough is not None and part.n_tokens >= enough:
                    raise Enough

        reading = Reading(shard, _READERS, folder, take)
        labels = reading.labels  # naming `reading` in `take` would keep both alive in a cycle
        with suppress(Enough):
            reading.read(pieces)
    part.break_after = tokeniser.pending_break
    if in_whole_lines and is_bare_line_end(np.array(-part.break_after)):
        part.break_after |= int(Break.WHOLE_LINE)
    part.notes = reading.notes
    part.file("types").write_bytes(tokeniser.types.lines())
    part.file("counts").write_bytes(tokeniser.types.counts.tobytes())
    return part
