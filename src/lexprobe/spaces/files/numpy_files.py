"""The reader of a NumPy array."""

from collections.abc import Collection
from pathlib import Path

import numpy as np

from lexprobe.runtime.errors import UserError
from lexprobe.runtime.files import stored_names
from lexprobe.runtime.progress import log
from lexprobe.spaces.files.array_words import is_array, words_beside
from lexprobe.spaces.files.collect import Collector
from lexprobe.spaces.space import Space


def read_array(path: Path, wanted: Collection[str] | None) -> Space:
    """The array is mapped into memory, so only the wanted rows are read."""
    if not is_array(path):
        raise UserError(f"{path} is a compressed NumPy array. Decompress it first.")
    if path.name in stored_names(path.parent):
        raise UserError(f"{path} is part of a stored space. Name its folder, {path.parent}.")
    try:
        matrix = np.lib.format.open_memmap(path, mode="r")
    except Exception as error:  # NumPy parses the header as Python, which fails in many ways
        raise UserError(
            f"{path} is cut short, or holds Python objects, which could run code when loaded. "
            "Save one array of numbers with numpy.save, with a row for each word."
        ) from error
    if matrix.ndim != 2 or matrix.dtype.kind not in "fiub":
        raise UserError(
            f"{path} is an array of {matrix.dtype.name} with shape {matrix.shape}. "
            "Save one array of numbers with numpy.save, with a row for each word."
        )
    word_list, entries = words_beside(path, *matrix.shape)
    log.info("%s: its words are read from %s", path, word_list)
    rows = Collector(path, matrix.shape[1], wanted, words_from=word_list)
    words = [rows.decode(entry, number) for number, entry in enumerate(entries, 1)]
    rows.pick(words, matrix, range(len(words)))
    return rows.space()
