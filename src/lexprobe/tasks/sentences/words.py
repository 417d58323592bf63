"""From sentences to their words, and from the words of running text to the rows of a space."""

import re
from collections.abc import Iterable

from lexprobe.corpus.words.forms import lookup_forms
from lexprobe.spaces.space import Space
from lexprobe.spaces.words.lookup import UNKNOWN, find_entry

_JOINT = re.compile(r"[-_]|(?=n't$)|(?='(?:s|re|ve|ll|d|m)$)", re.IGNORECASE)
_NEGATED = {"ca": "can", "wo": "will", "sha": "shall"}


def split_sentences(sentences: Iterable[str]) -> list[list[str]]:
    """Each one's tokens as written, by the rule that corpora are split by."""
    from lexprobe.corpus.tokens.tokenise import Tokeniser  # scoring does without its compiled code

    tokeniser = Tokeniser()
    ids = [
        [at for block in tokeniser.feed(f"{text} \n".encode()) for at in block.tolist() if at >= 0]
        for text in sentences
    ]
    types = tokeniser.types.lines().decode().split("\n")
    return [[types[at] for at in own] for own in ids]


def pieces(word: str) -> list[str]:
    """What a parser makes of `well-known` and `isn't`, and so what a parsed corpus holds."""
    parts = [part for part in _JOINT.split(word.replace("\u2019", "'")) if part]
    if parts and parts[-1].lower() == "n't":
        return [*(_NEGATED.get(part.lower(), part) for part in parts[:-1]), "not"]
    return parts or [word]


def running_rows(word: str, space: Space) -> list[int]:
    """The word's row, or else a row for each of its pieces. `UNKNOWN` stands for a missing one."""
    parts = pieces(word)
    # The lemma of `isn't` is `be`, which would lose the negation.
    keeps_not = parts[-1] == "not" and (space.meta.get("normalising") or {}).get("lemmas")
    if not keeps_not and (row := _row(word, space)) != UNKNOWN:
        return [row]
    return [_row(part, space) for part in parts]


def unknown_pieces(word: str, rows: list[int], space: Space) -> list[str]:
    """The pieces that the word's `running_rows` lack, as the space would spell them."""
    return [
        lookup_forms(part.casefold(), space.meta.get("normalising"))[0]
        for part, row in zip(pieces(word), rows, strict=False)
        if row == UNKNOWN
    ]


def _row(word: str, space: Space) -> int:
    normalising, counts = space.meta.get("normalising") or {}, space.counts
    forms = [word]
    if normalising.get("lemmas") == "corpus" and counts is not None:
        # A tagger leaves a few `is` and `playing` as lemmas, but text means `be` and `play`.
        forms = lookup_forms(word, normalising)
    rows = [space.rows[entry] for form in forms if (entry := find_entry(form, space)) is not None]
    return max(rows, key=lambda row: 0 if counts is None else int(counts[row]), default=UNKNOWN)
