"""Write a space as a file that other tools read."""

import re
from collections import Counter
from pathlib import Path

import numpy as np
from xopen import xopen

from lexprobe.runtime.arrays import Float32s
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.files import staged
from lexprobe.runtime.progress import log
from lexprobe.spaces.space import Space, check_can_be_dense

_COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
_SEPARATOR = re.compile(r"\s", re.ASCII)
_VALUES_PER_BLOCK = 1 << 20


def export_space(space: Space, path: Path) -> None:
    """`.bin` is word2vec's binary format, `.kv` gensim's own, and any other name word2vec's text.

    A further `.gz`, `.bz2`, `.xz` or `.zst` compresses. Every format keeps each number exactly.
    """
    if path.is_dir():
        raise UserError(f"{path} is a folder. Name a file, such as {path / 'vectors.txt'}.")
    check_can_be_dense(space)
    suffix = (path.with_suffix("") if path.suffix in _COMPRESSED else path).suffix.lower()
    with staged(path) as draft, xopen(draft, "wb", threads=0) as stream:
        if suffix == ".kv":
            from lexprobe.spaces.keyed_vectors import to_keyed_vectors

            keyed = to_keyed_vectors(space)
            keyed.lifecycle_events = None  # they hold the time of day
            keyed.save(stream)
            return
        words, dim = _single_fields(space.words), space.dim
        as_rows = _binary_rows if suffix == ".bin" else _text_rows
        stream.write(b"%d %d\n" % (len(words), dim))
        step = max(1, _VALUES_PER_BLOCK // dim)
        for start in range(0, len(words), step):
            block = slice(start, start + step)
            rows = zip(words[block], as_rows(space.vectors[block]), strict=True)
            stream.write(b"".join(b"%b %b\n" % (word.encode(), row) for word, row in rows))


def _single_fields(words: list[str]) -> list[str]:
    """White space ends a word in these formats, so phrases are joined as word2vec joins them."""
    joined = [_SEPARATOR.sub("_", word) for word in words]
    if changed := sum(new != old for new, old in zip(joined, words, strict=True)):
        [(commonest, count)] = Counter(joined).most_common(1)
        if count > 1:
            raise UserError(
                f"Two words would both be written as '{commonest}', since word2vec's formats "
                "allow no space in a word. Export to a .kv file, which keeps spaces."
            )
        log.warning("%d words with spaces are written with _ in their place", changed)
    return joined


def _binary_rows(vectors: Float32s) -> list[bytes]:
    return [row.tobytes() for row in vectors.astype("<f4")]


def _text_rows(vectors: Float32s) -> list[bytes]:
    # Arrow prints the shortest digits that read back as the same float32, and does so in bulk.
    import pyarrow as pa
    import pyarrow.compute as pc

    numbers = pa.array(vectors.astype(np.float32).ravel()).cast(pa.string())
    starts = np.arange(0, vectors.size + 1, vectors.shape[1], dtype=np.int32)
    rows = pc.binary_join(pa.ListArray.from_arrays(starts, numbers), " ")
    return list(rows.cast(pa.binary()).to_pylist())
