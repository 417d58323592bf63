"""Open a stored space or any file of vectors, whose format is told from its content."""

import codecs
from collections.abc import Collection
from pathlib import Path

from lexprobe.data.text import open_bytes, refuse_web_page
from lexprobe.runtime.errors import UserError
from lexprobe.spaces.files.vector_files import is_binary, read_binary, read_text
from lexprobe.spaces.space import Space

_START_BYTES = 1 << 20
_FASTTEXT = (793712314).to_bytes(4, "little")
_TAR = (b"ustar\x0000", b"ustar  \x00")
_PICKLE = b"\x80"
_NOT_VECTORS = {
    b"PK\x03\x04": "is a zip archive. Unpack it and name the vector file in it",
    b"\x93NUMPY": "is an array without words. Name its space's folder, or its gensim model",
    codecs.BOM_UTF16_LE: "is UTF-16 text. Save it as UTF-8",
    codecs.BOM_UTF16_BE: "is UTF-16 text. Save it as UTF-8",
}


def open_space(
    path: Path, wanted: Collection[str] | None = None, *, unpickle: bool = False
) -> Space:
    """With `wanted`, a file gives those words only. A stored space is mapped whole."""
    if path.is_dir():
        return Space.load(path)
    with open_bytes(path) as stream:
        start = stream.read(_START_BYTES)
    refuse_web_page(path, start)
    for mark, problem in _NOT_VECTORS.items():
        if start.startswith(mark):
            raise UserError(f"{path} {problem}.")
    if start.startswith(_TAR, 257):
        raise UserError(f"{path} is a tar archive. Unpack it and name the vector file in it.")
    # These two import gensim, which takes longer than reading most files.
    if start.startswith(_FASTTEXT):
        from lexprobe.spaces.files.fasttext_files import read_fasttext

        return read_fasttext(path, wanted)
    if start.startswith(_PICKLE):
        if not unpickle:
            raise UserError(
                f"{path} is a pickle, as gensim's models are, and loading one runs any code in it. "
                "If you trust it, pass --unpickle (in a study, set `unpickle: true` in its entry). "
                "Or save it from gensim with save_word2vec_format."
            )
        from lexprobe.spaces.keyed_vectors import unpickle_gensim

        return unpickle_gensim(path, wanted)
    return read_binary(path, wanted) if is_binary(start) else read_text(path, wanted)
