"""The reader of fastText's .bin models, which goes straight to the rows that it needs."""

import struct
from collections.abc import Collection
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexprobe.data.text import open_bytes
from lexprobe.kernels.jit import kernel
from lexprobe.runtime.arrays import Float32s, Ints
from lexprobe.runtime.errors import UserError
from lexprobe.spaces.files.collect import MAX_WORD_BYTES, Collector
from lexprobe.spaces.space import Space

# The version and the training arguments, of which we need dim, bucket, minn and maxn.
_ARGUMENTS = struct.Struct("<8xi28x3i12x")
_DICTIONARY = struct.Struct("<2i12xq")  # entries, words among them, pruned n-grams
_ENTRY_TAIL = 10  # a NUL, the count and the type
_MATRIX = struct.Struct("<?2q")  # quantised, rows, columns
_END_OF_SENTENCE = "</s>"
_MAX_NGRAM = 64
_BYTES_PER_READ = 1 << 16
_WORDS_PER_BLOCK = 8192


def read_fasttext(path: Path, wanted: Collection[str] | None) -> Space:
    """The vocabulary's vectors: each is the mean of the word's row and its n-grams' rows."""
    with open_bytes(path) as stream:
        dim, n_buckets, shortest, longest = _ARGUMENTS.unpack(_take(stream, _ARGUMENTS.size))
        n_entries, n_words, n_pruned = _DICTIONARY.unpack(_take(stream, _DICTIONARY.size))
        rows = Collector(path, dim, wanted)
        found = _read_dictionary(stream, n_entries, n_words, rows)
        quantised, *shape = _MATRIX.unpack(_take(stream, _MATRIX.size))
        if quantised or n_pruned >= 0:
            raise UserError(f"{path} is a quantised fastText model. Use its .bin or .vec file.")
        sane = n_buckets >= 0 and 0 <= shortest <= _MAX_NGRAM and 0 <= longest <= _MAX_NGRAM
        if shape != [n_words + n_buckets, dim] or not sane:
            raise EOFError("its header does not match its matrix")

        def rows_of(row: int, word: str) -> Ints:
            if not (n_buckets and longest) or word == _END_OF_SENTENCE:
                return np.array([row], np.int64)
            spelt = np.frombuffer(f"<{word}>".encode(), np.int8)
            return _rows_of(row, spelt, shortest, longest, n_words, n_buckets)

        pieces = [rows_of(row, word) for row, word in found.items()]
        needed, columns = np.unique(np.concatenate([[0], *pieces]), return_inverse=True)
        matrix = _read_rows(stream, needed, shape[0], dim)
    sizes = np.array([len(piece) for piece in pieces], np.int64)
    weights = np.repeat(1 / sizes, sizes).astype(np.float32)
    means = csr_array((weights, columns[1:], np.r_[0, sizes.cumsum()]), (len(sizes), len(needed)))
    words = list(found.values())
    for start in range(0, len(words), _WORDS_PER_BLOCK):
        block = slice(start, start + _WORDS_PER_BLOCK)
        rows.add(words[block], means[block] @ matrix)
    return rows.space()


def _take(stream: BinaryIO, size: int) -> bytes:
    if len(data := stream.read(size)) < size:
        raise EOFError("the fastText model ends early")  # open_bytes names the file and the fix
    return data


@kernel
def _rows_of(
    row: int, spelt: NDArray[np.int8], shortest: int, longest: int, first: int, n_buckets: int
) -> Ints:
    """The word's own row, then that of each n-gram of `spelt`, which is `<word>` in UTF-8.

    An n-gram's bucket is its 32-bit FNV-1a hash, for which fastText takes the bytes as signed.
    """
    starts = np.append(np.flatnonzero(spelt >= -64), len(spelt))  # of the characters
    n_characters = len(starts) - 1
    rows, n_rows = np.full(1 + n_characters * longest, row, np.int64), 1
    for start in range(n_characters):
        hashed = 2166136261
        for stop in range(start + 1, min(start + longest, n_characters) + 1):
            for byte in spelt[starts[stop - 1] : starts[stop]]:
                hashed = ((hashed ^ byte) * 16777619) & 0xFFFFFFFF
            is_bracket = stop == 1 or start == n_characters - 1
            if stop - start >= shortest and not is_bracket:
                rows[n_rows] = first + hashed % n_buckets
                n_rows += 1
    return rows[:n_rows]


def _read_dictionary(
    stream: BinaryIO, n_entries: int, n_words: int, rows: Collector
) -> dict[int, str]:
    """The wanted words by their rows. Nothing is read past the last entry."""
    found: dict[int, str] = {}
    words: list[str] = []
    block, at = b"", 0
    for row in range(n_entries):
        while not 0 <= (end := block.find(b"\0", at)) <= len(block) - _ENTRY_TAIL:
            surely_left = 1 + (n_entries - row - 1) * _ENTRY_TAIL
            more = stream.read(min(_BYTES_PER_READ, surely_left))
            if not more or len(block) - at > MAX_WORD_BYTES:
                raise EOFError("the fastText model's dictionary ends early")
            block, at = block[at:] + more, 0
        if row < n_words:
            # Models trained on the web hold a few broken words, which no rated word can match.
            words.append(block[at:end].decode("utf-8", "backslashreplace"))
            if len(words) == _WORDS_PER_BLOCK or row == n_words - 1:
                found |= {row + 1 - len(words) + kept: words[kept] for kept in rows.choose(words)}
                words = []
        at = end + _ENTRY_TAIL
    return found


def _read_rows(stream: BinaryIO, needed: Ints, n_rows: int, dim: int) -> Float32s:
    """These ascending rows of the matrix that starts where `stream` stands."""
    size, origin = 4 * dim, stream.tell()

    def read(first: int, stop: int) -> bytes:
        stream.seek(origin + first * size)  # forwards only, for compressed files
        return _take(stream, (stop - first) * size)

    values = bytearray()
    stretches = needed // max(1, _BYTES_PER_READ // size)
    for near in np.split(needed, np.flatnonzero(np.diff(stretches)) + 1):
        stretch = np.frombuffer(read(near[0], near[-1] + 1), "<f4").reshape(-1, dim)
        values += stretch[near - near[0]].tobytes()
    if needed[-1] < n_rows - 1:
        read(n_rows - 1, n_rows)  # a cut file is an error whichever words are wanted
    return np.frombuffer(values, "<f4").reshape(-1, dim)
