"""The words of a NumPy array, in a text file beside it. The Snakefile loads this module."""

import codecs
import re
from itertools import takewhile
from pathlib import Path

from lexprobe.data.text import open_bytes
from lexprobe.runtime.errors import UserError

NUMPY_MARK = b"\x93NUMPY"

_WORDS = r"(words?|vocab|vocabulary|word_?list|tokens|labels)"
_COMPRESSED = r"(\.(gz|bz2|xz|zst))?"
_SAYS_VECTORS = re.compile(r"[._-](vectors|vecs|embeddings?|matrix)$", re.IGNORECASE)
_ROW_OF_NUMBERS = re.compile(rb"\d[.,]\d+(e[-+]?\d+)?[ \t,;]-?\d")
_NUMBERED = (rb"(?P<word>.+)[ \t,](?P<number>\d+)", rb"(?P<number>\d+)[ \t,](?P<word>.+)")
_START_BYTES = 1 << 10


def word_lists_of(path: Path) -> list[Path]:
    """The files that may list an array's words, the surest name alone. Other files have none."""
    if not is_array(path):
        return []
    stem, topic = re.escape(path.stem), re.escape(_SAYS_VECTORS.sub("", path.stem))
    beside = sorted(path.parent.iterdir())
    for name in (
        rf"{stem}\.words\.txt",
        rf"({stem}(\.npy)?|{topic})[._-]{_WORDS}(\.txt)?|{_WORDS}[._-]({stem}|{topic})\.txt",
        rf"{stem}\.txt",
        rf"{_WORDS}\.txt",
    ):
        named = (file for file in beside if re.fullmatch(f"(?i:{name}){_COMPRESSED}", file.name))
        if found := [file for file in named if file.is_file() and not _holds_vectors(file)]:
            return found
    return []


def is_array(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(NUMPY_MARK)) == NUMPY_MARK


def _holds_vectors(file: Path) -> bool:
    """As the same vectors do, saved as text under the same name."""
    with open_bytes(file) as stream:
        return len(_ROW_OF_NUMBERS.findall(stream.read(_START_BYTES))) > 1


def words_beside(array: Path, n_rows: int, dim: int) -> tuple[Path, list[bytes]]:
    lists, surest = word_lists_of(array), array.with_name(f"{array.stem}.words.txt")
    if not lists:
        raise UserError(
            f"{array} is an array without words. Save its {n_rows:,} words as {surest}, one on "
            "each line in the order of the rows. If it is part of a gensim model, name the model."
        )
    words, *others = (_entries(file, n_rows) for file in lists)
    if any(other != words for other in others):
        raise UserError(
            f"The words of {array} may be in {' or '.join(map(str, lists))}. "
            f"Keep the right one as {surest}."
        )
    if len(words) != n_rows:
        fix = f"Save one word for each row as {surest}, with no header."
        raise UserError(
            f"{lists[0]} lists {len(words):,} words, but {array} has {n_rows:,} rows. "
            + ("If its columns are the words, save it transposed." if len(words) == dim else fix)
        )
    return lists[0], words


def _entries(file: Path, n_rows: int) -> list[bytes]:
    """A blank line above the last word is the empty word, if the array has a row for it."""
    with open_bytes(file) as stream:
        text = stream.read().removeprefix(codecs.BOM_UTF8)
    if b"\n\0" in text or b"\0\n" in text:
        raise UserError(f"{file} holds zero bytes, as UTF-16 does. Save it as UTF-8 text.")
    lines = [line.strip() for line in text.rstrip().splitlines()]
    words = lines if len(lines) == n_rows else [*filter(None, lines)]
    for pattern in map(re.compile, _NUMBERED):
        found = [*takewhile(bool, map(pattern.fullmatch, words))]
        if words and len(found) == len(words):
            words = _in_row_order([(int(one["number"]), one["word"]) for one in found if one])
            break
    is_quoted = all(len(word) > 1 and word[:1] == word[-1:] == b'"' for word in words)
    return [word[1:-1] for word in words] if is_quoted else words


def _in_row_order(numbered: list[tuple[int, bytes]]) -> list[bytes]:
    """A word's number is its row, or else its count, which GloVe and word2vec list falling."""
    numbers = [number for number, _ in numbered]
    rising = sorted(numbers)
    count_from = (0,) if numbers == rising[::-1] else (0, 1)
    are_rows = any(rising == [*range(first, first + len(rising))] for first in count_from)
    return [word.strip() for _, word in (sorted(numbered) if are_rows else numbered)]
