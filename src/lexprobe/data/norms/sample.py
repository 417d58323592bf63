"""Seeded samples of rated words. They are drawn by spelling alone, never by a rating."""

import hashlib
import json
import string
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

COMMON_FROM = 30
FUNCTION_WORDS = 100  # this many of the most frequent words are left out

_TO_LETTERS = bytes(
    ord(chr(code).lower()) if chr(code) in string.ascii_letters else 32 for code in range(256)
)


def sample_words(words: Iterable[str], n: int, seed: int) -> set[str]:
    """The `n` words whose seeded hashes are lowest, so the order of the rows does not matter."""

    def rank(word: str) -> bytes:
        return hashlib.sha256(f"{seed} {word}".encode()).digest()

    return set(sorted(set(words), key=rank)[:n])


def common_headwords(gcide_files: Iterable[Path]) -> set[str]:
    """Headwords of three letters or more that the dictionary's own definitions often use."""
    headwords: set[str] = set()
    counts: Counter[bytes] = Counter()
    for path in gcide_files:
        entries = json.loads(path.read_bytes())
        headwords.update(entries)
        text = " ".join(
            definition["text"]
            for entry in entries.values()
            for word_class in entry["pos"]
            for definition in word_class["definitions"]
        )
        counts.update(text.encode().translate(_TO_LETTERS).split())
    frequent = counts.most_common()[FUNCTION_WORDS:]
    return headwords & {w.decode() for w, count in frequent if count >= COMMON_FROM and len(w) > 2}
