"""Vectors that a program holds, checked by the same rules as a file of vectors."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from lexprobe.api.calls import as_words, wrong_type
from lexprobe.runtime.errors import UserError
from lexprobe.spaces.files.collect import Collector
from lexprobe.spaces.space import Space

_REAL_KINDS = "biuf"


def space_of(vectors: Any) -> Space:
    """pandas' and gensim's objects are told by their attributes, so that neither is imported."""
    if isinstance(vectors, Space):
        if vectors.meta or not isinstance(vectors.vectors, np.ndarray):  # lexprobe made it
            return vectors
        _collected("the Space", vectors.words, vectors.vectors)
        return replace(vectors, vectors=vectors.vectors.astype(np.float32, copy=False))
    if hasattr(vectors, "columns") and hasattr(vectors, "index"):
        return _from_frame(vectors)
    if isinstance(vectors, Mapping):
        return _from_rows("the dict", vectors.keys(), vectors.values())
    if hasattr(vectors, "iloc"):
        return _from_rows("the Series", vectors.index, vectors)
    if hasattr(keyed := getattr(vectors, "wv", vectors), "index_to_key"):
        return _collected("the KeyedVectors", keyed.index_to_key, keyed.vectors, is_ranked=True)
    wanted = 'a path, "hf:MODEL", a DataFrame indexed by word, a dict or KeyedVectors'
    raise wrong_type("vectors", vectors, wanted)


def _from_frame(frame: Any) -> Space:
    texts = [name for name, dtype in frame.infer_objects().dtypes.items() if dtype.kind == "O"]
    if len(texts) == 1 and frame.index.dtype.kind in "iu":
        frame = frame.set_index(texts)
    for name, dtype in frame.infer_objects().dtypes.items():
        if dtype.kind not in _REAL_KINDS:
            raise UserError(
                f"the DataFrame: the column {name!r} holds {dtype}, and not numbers. Put the words "
                "in the index, and keep only the dimensions as columns."
            )
    if frame.index.dtype.kind in "iu" and frame.columns.dtype.kind == "O":
        raise UserError(
            "the DataFrame: its index holds numbers. Put the words there, with `.T` if they are "
            "the columns."
        )
    return _collected("the DataFrame", frame.index, frame.to_numpy(float, na_value=np.nan))


def _from_rows(source: str, words: Iterable[Any], vectors: Iterable[Any]) -> Space:
    words, rows = as_words(source, words), list[Any]()
    for word, vector in zip(words, vectors, strict=True):
        try:
            rows.append(np.asarray(vector))
        except (TypeError, ValueError, RuntimeError) as error:
            raise UserError(f"{source}: the vector of {word!r} is no array ({error}).") from None
        if rows[-1].ndim != 1 or rows[-1].dtype.kind not in _REAL_KINDS:
            raise UserError(f"{source}: the vector of {word!r} is not a flat list of numbers.")
        if len(rows[-1]) != len(rows[0]):
            raise UserError(
                f"{source}: the vector of {word!r} has {len(rows[-1])} numbers, and that of "
                f"{words[0]!r} has {len(rows[0])}. Give vectors of one length."
            )
    return _collected(source, words, np.array(rows))


def _collected(source: str, labels: Iterable[Any], matrix: Any, is_ranked: bool = False) -> Space:
    """`is_ranked` if the rows come in order of frequency, as those of published vectors do."""
    if not (words := as_words(source, labels)):
        raise UserError(f"{source} holds no vectors. Give one for each word.")
    if matrix.dtype.kind not in _REAL_KINDS:
        raise UserError(f"{source} holds {matrix.dtype}, and not real numbers.")
    # A published file has to be taken as it is, but here the user can say which row is meant.
    [(word, count)] = Counter(words).most_common(1)
    if count > 1:
        raise UserError(
            f"{source} has {count} rows for {word!r}. Remove the duplicates, so that each word "
            "has one vector."
        )
    rows = Collector(source, matrix.shape[1], None)
    rows.pick(words, matrix, range(len(words)))
    space = rows.space()
    return space if is_ranked else replace(space, meta=space.meta | {"is_ranked": False})
