"""Spaces to and from gensim's `KeyedVectors`."""

from collections.abc import Collection
from pathlib import Path

from lexprobe.runtime.errors import UserError, needing_extra
from lexprobe.spaces.files.collect import Collector
from lexprobe.spaces.space import Space, check_can_be_dense

with needing_extra("gensim"):
    from gensim.models import KeyedVectors
    from gensim.utils import SaveLoad


def to_keyed_vectors(space: Space) -> KeyedVectors:
    check_can_be_dense(space)
    keyed = KeyedVectors(space.dim)
    keyed.add_vectors(space.words, space.vectors[:])
    if space.counts is not None:
        keyed.expandos["count"] = space.counts.copy()
    return keyed


def from_keyed_vectors(
    keyed: KeyedVectors, wanted: Collection[str] | None = None, source: object = "KeyedVectors"
) -> Space:
    """gensim's counts stay behind: for vectors that it loaded from a file, it makes them up."""
    rows = Collector(source, keyed.vector_size, wanted)
    words = [str(key) for key in keyed.index_to_key]
    rows.pick(words, keyed.vectors, range(len(words)))
    return rows.space()


def unpickle_gensim(path: Path, wanted: Collection[str] | None) -> Space:
    """The vectors of anything that gensim saved. This runs whatever code the file holds."""
    mapped = None if path.suffix in (".gz", ".bz2") else "r"
    try:
        model = SaveLoad.load(str(path.resolve()), mmap=mapped)
    except Exception as error:  # a pickle can raise anything
        raise UserError(
            f"gensim cannot load {path} ({error}). It must be a model that gensim saved, with its "
            ".npy files beside it. Otherwise write the vectors out with the program that made them."
        ) from error
    keyed = getattr(model, "wv", model)
    if not isinstance(keyed, KeyedVectors):
        raise UserError(f"{path} holds a {type(model).__name__}. Give a model with word vectors.")
    return from_keyed_vectors(keyed, wanted, path)
