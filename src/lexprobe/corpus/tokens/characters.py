"""What a token is, and the class of each character that the scanner goes by."""

import re
import unicodedata
from functools import lru_cache

import numpy as np

from lexprobe.corpus.words.normalise import HEBREW, IGNORED
from lexprobe.runtime.arrays import Bytes

# What may stand in a word besides letters, digits and combining marks, after Unicode's word
# boundaries (UAX 29). Unlike there, a hyphen joins, and a full stop, comma or colon does not.
_MARKS = rf"{IGNORED}\u200c\u200d\u05f3"
_JOINERS = "'\u2018\u2019\uff07-\u2010\u2011_\u00b7\u2027\u05f4\u055a\u055b\u055c\u055e\u055f"

# The definition of a token, in the syntax of the `regex` package. Tests hold the scanner to it.
_RUN = (
    rf"(?![{_MARKS}])[\p{{L}}\p{{N}}]"
    rf"""(?:[\p{{L}}\p{{N}}\p{{M}}{_MARKS}]|(?<=[{HEBREW}])(?:'|"(?=[{HEBREW}])))*"""
)
TOKEN_PATTERN = f"{_RUN}(?:[{re.escape(_JOINERS)}]{_RUN})*"
MAX_TOKEN_BYTES = 1 << 20

# Readers turn every format into text with these marks.
END_OF_DOCUMENT = b"\x1c"
END_OF_PARAGRAPH = b"\n\n"
END_OF_SENTENCE = b"\x1e"
END_OF_TOKEN = b"\t"
GIVEN_LEMMA = b"\x1f"  # opens a token that a tagged corpus has already lemmatised
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_SEPARATORS = re.compile(rb"[\0\x1c\x1e]")

# Classes of characters, then two more reasons for a scan to stop. The scanner relies on the order.
LETTER, MARK, JOINER, OTHER, SPACE, STOP, SENTENCE = range(7)
LINE, FEED, RETURN, PARAGRAPH, DOCUMENT, UNKNOWN, INVALID, UNFINISHED = range(7, 15)

_SPECIAL = {
    character: kind
    for kind, characters in {
        JOINER: _JOINERS,
        STOP: ".!?…",
        SENTENCE: "\x1e。！？।॥؟۔",
        LINE: "\x85\u2028",
        FEED: "\n",
        RETURN: "\r",
        PARAGRAPH: "\u2029",
        DOCUMENT: "\x1c",
    }.items()
    for character in characters
}
_BY_CATEGORY = {"L": LETTER, "N": LETTER, "M": MARK}
_N_CODE_POINTS = 0x110000
_PAGE = 32

# Filled as characters are met: classing all of Unicode takes longer than scanning a book.
RUNNING_TEXT: Bytes = np.full(_N_CODE_POINTS, UNKNOWN, np.uint8)


def learn_around(code_point: int) -> None:
    """Enter a character and its neighbours in `RUNNING_TEXT`."""
    first = code_point - code_point % _PAGE
    RUNNING_TEXT[first : first + _PAGE] = [_classify(chr(first + at)) for at in range(_PAGE)]


def _classify(character: str) -> int:
    if character in _SPECIAL:
        return _SPECIAL[character]
    if re.match(f"[{_MARKS}]", character):
        return MARK
    if character.isspace():
        return SPACE
    return _BY_CATEGORY.get(unicodedata.category(character)[0], OTHER)


# Tokens that a corpus gives are all letters, and are split only at these few characters.
GIVEN_TOKENS: Bytes = np.zeros(_N_CODE_POINTS, np.uint8)
for _separator in "\0\t\n\x1c\x1e":
    GIVEN_TOKENS[ord(_separator)] = _classify(_separator)


@lru_cache(1 << 16)
def token(word: bytes, lemma: bytes = b"") -> bytes:
    """A tagged corpus's lemma or else its word, ready to be joined; nothing for punctuation."""
    if not _is_word(word):
        return b""
    is_lemma = _is_word(lemma)
    # The scanner would split at these, so each piece is given as a token, and is labelled as one.
    pieces = _SEPARATORS.split(lemma.strip() if is_lemma else word.strip())
    return GIVEN_LEMMA * is_lemma + END_OF_TOKEN.join(filter(None, pieces)) + END_OF_TOKEN


def n_tokens(text: bytes) -> int:
    """How many tokens the results of `token` hold."""
    return text.count(END_OF_TOKEN)


def is_word(text: str) -> bool:
    return _LETTER_OR_DIGIT.search(text) is not None


def _is_word(text: bytes) -> bool:
    return is_word(text.decode(errors="ignore"))
