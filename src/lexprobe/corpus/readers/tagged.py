"""What the readers of tokenised corpora share."""

import re
from functools import lru_cache

from lexprobe.corpus.tokens.characters import END_OF_TOKEN, GIVEN_LEMMA

_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_SEPARATORS = re.compile(rb"[\0\x1c\x1e]")


@lru_cache(1 << 16)
def token(word: bytes, lemma: bytes = b"") -> bytes:
    """The lemma if there is one, else the word, ready to be joined; nothing for punctuation."""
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
