"""From tokens as written to a ranked vocabulary. Each step runs once per type, not per token."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from lexprobe.corpus.tokens.characters import GIVEN_LEMMA
from lexprobe.corpus.tokens.type_table import TypeTable
from lexprobe.corpus.tokens.word_breaks import refuse_unsegmented
from lexprobe.corpus.words.forms import lookup_forms
from lexprobe.corpus.words.normalise import RULES, as_counted, fold
from lexprobe.runtime.arrays import Int32s, Ints, save_array
from lexprobe.runtime.errors import UserError
from lexprobe.study.corpora import VocabularySettings

_TYPES_AT_ONCE = 1 << 16


def normalising_of(
    types: TypeTable, settings: VocabularySettings, *, by_parser: bool
) -> dict[str, Any]:
    """The store's record of how its tokens become words."""
    normalising: dict[str, Any] = {
        "lowercase": settings.lowercase,
        "language": settings.language,
        "lemmas": None,
        "rules": RULES,
    }
    if settings.segment:
        normalising["segmented"] = True
    if settings.form == "lemma":
        normalising["lemmas"] = "corpus" if GIVEN_LEMMA in types.lines() else "simplemma"
        if by_parser:
            normalising["plurals_are_names"] = settings.language == "en"
    return normalising


def write_vocabulary(
    folder: Path,
    types: TypeTable,
    settings: VocabularySettings,
    normalising: dict[str, Any],
    corpus: str,
) -> tuple[Int32s, int]:
    """Returns each type's id, and how many words are not rare.

    Words go by falling count, and those of equal count in order of first occurrence.
    """
    if settings.segment is None:
        _check_spaces(types, corpus)
    words, word_of_type = _count_words(types, normalising)

    first_type = np.full(len(words), len(types), np.int32)
    np.minimum.at(first_type, word_of_type, np.arange(len(types), dtype=np.int32))
    by_arrival = word_of_type[np.sort(first_type)].astype(np.int64)
    counts = words.counts.copy()
    frequent = counts >= settings.min_count
    if not frequent.any():
        top = np.argmax(counts, keepdims=True)
        raise UserError(
            f"No word of {corpus} reaches `min_count: {settings.min_count}`: the commonest, "
            f"'{words.lines(top).decode()[:-1][:40]}', occurs {counts[top[0]]:,} times. "
            "Lower `min_count`, or add text."
        )
    frequent[_kept(words, settings.keep, normalising)] = True

    ranked = by_arrival[np.argsort(-counts[by_arrival], kind="stable")]
    chosen, rare = ranked[frequent[ranked]], ranked[~frequent[ranked]]
    id_of_word = np.empty(len(counts), np.int32)
    id_of_word[np.concatenate([chosen, rare])] = np.arange(len(counts))
    (folder / "words.txt").write_bytes(words.lines(chosen))
    (folder / "rare.txt").write_bytes(words.lines(rare))
    save_array(folder / "counts.npy", counts[chosen])
    return id_of_word[word_of_type], len(chosen)


def _check_spaces(types: TypeTable, corpus: str) -> None:
    counted = (
        pair
        for batch in _batches(np.unique(types.beyond_ascii()))
        for pair in zip(_tokens(types, batch), types.counts[batch].tolist(), strict=True)
    )
    refuse_unsegmented(counted, types.n_characters(), corpus)


def _count_words(types: TypeTable, normalising: dict[str, Any]) -> tuple[TypeTable, Int32s]:
    words, word_of_type = TypeTable(1 << len(types).bit_length()), np.empty(len(types), np.int32)
    one_by_one = np.full(len(types), bool(normalising["lemmas"]))
    one_by_one[types.beyond_ascii()] = True
    # The rest needs only its case folded, which is many times faster on all of it at once.
    plain = np.flatnonzero(~one_by_one)
    lowercase, language = normalising["lowercase"], normalising["language"]
    lines = fold(types.lines(plain).decode(), lowercase=lowercase, language=language)
    word_of_type[plain] = words.add_lines(lines.encode(), types.counts[plain])
    for batch in _batches(np.flatnonzero(one_by_one)):
        lines = "\n".join([*_words(_tokens(types, batch), normalising), ""])
        word_of_type[batch] = words.add_lines(lines.encode(), types.counts[batch])
    return words, word_of_type


def _words(tokens: list[str], normalising: dict[str, Any]) -> list[str]:
    """Beside a tagged corpus's own lemmas, simplemma gives those that it lacks."""
    if normalising["lemmas"] != "corpus":
        return as_counted(tokens, normalising)
    mark = GIVEN_LEMMA.decode()
    given = iter(as_counted([token[1:] for token in tokens if token[0] == mark], normalising))
    untagged = [token for token in tokens if token[0] != mark]
    guessed = iter(as_counted(untagged, normalising | {"lemmas": "simplemma"}))
    return [next(given if token[0] == mark else guessed) for token in tokens]


def _batches(chosen: Ints) -> Iterator[Ints]:
    return (chosen[at : at + _TYPES_AT_ONCE] for at in range(0, len(chosen), _TYPES_AT_ONCE))


def _tokens(types: TypeTable, chosen: Ints) -> list[str]:
    return types.lines(chosen).decode().split("\n")[:-1]


def _kept(words: TypeTable, keep: list[str], normalising: dict[str, Any]) -> list[int]:
    """For each word to keep, the entry that a rated word of that spelling would use.

    Spellings that the corpus lacks are left at the end of `words`, with a count of zero.
    """
    n_words = len(words)
    kept: list[int] = []
    for word in keep:
        forms = lookup_forms(" ".join(word.split()), normalising)
        lines = "".join(f"{form}\n" for form in forms).encode(errors="replace")
        ids = words.add_lines(lines, np.zeros(len(forms), np.int64))
        kept += ids[ids < n_words][:1].tolist()
    return kept
