"""The peer of text to token ids: a regular expression and a Counter, with lexprobe's tokens.

    python tokenise.py TEXT OUT_FOLDER MIN_COUNT

Writes `words.txt`, `rare.txt`, `counts.npy` and `ids.npy` as a token store has them, but records
no breaks. It reads the text once and keeps the ids in memory, which is the faster way.
"""

import re
import sys
import unicodedata
from collections import Counter, defaultdict
from itertools import count, groupby
from pathlib import Path

import numpy as np

from lexprobe.corpus.words.normalise import HEBREW, IGNORED
from lexprobe.corpus.words.normalise import fold as plain

BLOCK_CHARACTERS = 1 << 16


def token_pattern() -> re.Pattern[str]:
    """lexprobe's pattern for `re`, which is faster than `regex` but has no class of marks."""

    def marks(first: int, end: int) -> str:
        runs = groupby(map(chr, range(first, end)), lambda c: unicodedata.category(c)[0] == "M")
        spans = [list(run) for is_mark, run in runs if is_mark]
        return "".join(f"{span[0]}-{span[-1]}" for span in spans)

    letter = r"[^\W_\u0640]"
    basic = marks(0x300, 0x10000) + IGNORED + r"\u200c\u200d\u05f3"
    astral = marks(0x10000, 0x1F000)
    joiner = r"['‘’\uff07\-\u2010\u2011_·\u2027\u05f4\u055a-\u055c\u055e\u055f]"
    quote = rf"""(?<=[{HEBREW}])(?:'|"(?=[{HEBREW}]))"""
    joined = rf"(?:{quote}|[{basic}]|[{astral}]){letter}*+|{joiner}{letter}++"
    # One quick test turns away the spaces and punctuation that follow most words.
    return re.compile(rf"{letter}++(?:(?=['\"\-_\xad-\U0010ffff])(?:{joined}))*+")


def fold(word: str) -> str:
    return word.lower() if word.isascii() else plain(word, lowercase=True, language="en")


def main(text: Path, out: Path, min_count: int) -> None:
    find_tokens = token_pattern().findall
    number_of = defaultdict(count().__next__)
    blocks = []
    with text.open(encoding="utf-8-sig") as file:
        while block := file.read(BLOCK_CHARACTERS) + file.readline():
            tokens = find_tokens(block)
            blocks.append(np.fromiter(map(number_of.__getitem__, tokens), np.int32, len(tokens)))
    numbers = np.concatenate(blocks)

    folded = [fold(token) for token in number_of]
    counts: Counter[str] = Counter()
    for word, times in zip(folded, np.bincount(numbers).tolist(), strict=True):
        counts[word] += times
    ranked = counts.most_common()
    id_of = {word: place for place, (word, _) in enumerate(ranked)}
    n_words = sum(times >= min_count for _, times in ranked)

    out.mkdir(parents=True, exist_ok=True)
    for name, part in (("words.txt", ranked[:n_words]), ("rare.txt", ranked[n_words:])):
        (out / name).write_text("".join(f"{word}\n" for word, _ in part), encoding="utf-8")
    np.save(out / "counts.npy", np.array([times for _, times in ranked[:n_words]], np.int64))
    np.save(out / "ids.npy", np.array([id_of[word] for word in folded], np.int32)[numbers])


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
