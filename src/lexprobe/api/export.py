"""Vectors as a file for other programs."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from lexprobe.api.calls import StrPath, as_path, public
from lexprobe.api.places import export_to
from lexprobe.spaces.export import export_space
from lexprobe.spaces.open import open_space
from lexprobe.spaces.space import Space

if TYPE_CHECKING:
    from lexprobe.api.vectors import VectorsLike


@public
def export(vectors: VectorsLike, file: StrPath, *, unpickle: bool = False) -> Path:
    """Write word2vec's binary format to FILE.bin, gensim's to FILE.kv, or else word2vec's text.

    A further .gz, .bz2, .xz or .zst compresses. Only an earlier export of yours is replaced.
    """
    opened: Callable[..., Space]
    if isinstance(vectors, str | os.PathLike) and not os.fspath(vectors).startswith("hf:"):
        path = as_path("vectors", vectors)
        source, opened = [path], partial(open_space, path)
    else:  # a file is spared the import of the settings
        from lexprobe.api.vectors import open_vectors, path_of
        from lexprobe.study.spelling import SpellingSettings

        source = [*filter(None, [path_of(vectors)])]
        opened = partial(open_vectors, vectors, SpellingSettings())
    out = as_path("file", file)
    export_to(out, source, lambda to: export_space(opened(unpickle=unpickle), to))
    return out
