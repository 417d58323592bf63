"""From tokens to words."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

from lexprobe.runtime.errors import UserError

# Goes into a `normalising` record as `rules`. A record without that key was made by rules 1,
# which fold case before they lemmatise, and make only `_MARKS_OF_RULES_1` plain.
RULES = 2

# These are bodies of character classes. Tatweel stretches an Arabic word; the rest is invisible.
IGNORED = (
    r"\u00ad\u034f\u061c\u0640\u200e\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff"
    r"\U000e0000-\U000e01ef"
)
APOSTROPHES = r"'\u02bc\u055a\u2018\u2019\uff07"
HEBREW = r"\u05d0-\u05ea"
# Ligatures, the long s, Arabic presentation forms, and letters of full or half width. NFKC on all
# characters would also turn `m²` into `m2`.
_VARIANTS = (
    r"\u0132\u0133\u013f\u0140\u017f\u01c4-\u01cc\u01f1-\u01f3\ufb00-\ufdff\ufe70-\ufefc"
    r"\uff10-\uff19\uff21-\uff3a\uff41-\uff5a\uff66-\uff9f"
)

_MARKS_OF_RULES_1 = {"\u2019": "'", "\u2010": "-", "\u2011": "-", "\u00ad": ""}
_RESPELLINGS: dict[str, str | Callable[[re.Match[str]], str]] = {
    f"[{_VARIANTS}]": lambda found: _spelled_out(found[0]),
    # Also the zero-width space, the hyphenation point, and Armenian's marks of intonation.
    rf"[{IGNORED}\u200b\u2027\u055b\u055c\u055e]": "",
    # Zero-width joiners and non-joiners are spelling in the scripts from Arabic to Mongolian.
    r"([\u200c\u200d])[\u200c\u200d]+": r"\1",
    r"[\u200c\u200d](?<![\u0600-\u18af].)|\u200c(?![\u0600-\u18af])": "",
    f"[{APOSTROPHES}]": "'",
    r"[\u2010\u2011]": "-",
    # Keyboards have quotation marks for geresh and gershayim.
    f"'(?<=[{HEBREW}].)": "\u05f3",
    f'"(?<=[{HEBREW}].)(?=[{HEBREW}])': "\u05f4",
}


def rules_of(normalising: Mapping[str, Any]) -> int:
    return int(normalising.get("rules", 1))


def fold(text: str, *, lowercase: bool, language: str, rules: int = RULES) -> str:
    """One spelling for each word of `text`: plain marks, NFC, and lower case if asked."""
    if rules == 1:
        for mark, plain in _MARKS_OF_RULES_1.items():
            text = text.replace(mark, plain)
    elif not text.isascii():
        for pattern, respelling in _RESPELLINGS.items():
            text = re.sub(pattern, respelling, text)
    text = unicodedata.normalize("NFC", text)
    return unicodedata.normalize("NFC", lower_case(text, language)) if lowercase else text


def lemmas(words: list[str], *, lowercase: bool, language: str, rules: int = RULES) -> list[str]:
    """simplemma's lemma of each word, folded. It sees neither context nor word class."""
    if not words:
        return []
    from simplemma import lemmatize

    def lemma(word: str) -> str:
        spelling = word if rules == 1 else _listed_spelling(word, language)
        found = lemmatize(spelling or word, language) or word
        if lowercase and not spelling and found == word:  # most of its guesses need lower case
            return lemmatize(lower_case(word, language), language) or word
        return found

    try:
        found = [word and lemma(word) for word in words]
    except ValueError as error:
        raise UserError(
            f"There are no lemmas for `language: {language}` ({error}). "
            "Give one of simplemma's codes, or use `form: raw`."
        ) from None
    return _fold_each(found, lowercase, language, rules)


def as_counted(tokens: list[str], normalising: Mapping[str, Any]) -> list[str]:
    """The word that a store with these rules counts each token as, if the corpus has no lemmas."""
    lowercase, language = normalising.get("lowercase", True), normalising.get("language", "en")
    rules, by_lemma = rules_of(normalising), normalising.get("lemmas") == "simplemma"
    # Case tells German `Wein` (wine) from `wein` (weep), so the lemmatiser has to see it.
    lower_first = lowercase and (rules == 1 or not by_lemma)
    words = _fold_each(tokens, lower_first, language, rules)
    if by_lemma:
        words = lemmas(words, lowercase=lowercase, language=language, rules=rules)
    # A tagged corpus may give a token that is nothing but tatweel.
    return [word or token for word, token in zip(words, tokens, strict=True)]


@cache
def dictionary_of(language: str) -> Mapping[str, str]:
    """simplemma's lemma of each form that it lists. Empty for a language that it lacks."""
    from simplemma.strategies import DEFAULT_DICTIONARY_FACTORY

    try:
        return DEFAULT_DICTIONARY_FACTORY.get_dictionary(language)
    except ValueError:
        return {}


def _fold_each(words: list[str], lowercase: bool, language: str, rules: int) -> list[str]:
    folded = partial(fold, lowercase=lowercase, language=language, rules=rules)
    lines = folded("\n".join(words)).split("\n")  # many times faster than word by word
    return lines if len(lines) == len(words) else list(map(folded, words))


def lower_case(text: str, language: str) -> str:
    text = text.replace("İ", "i")  # lower() would add a dot
    return (text.replace("I", "ı") if language in ("tr", "az") else text).lower()


def _listed_spelling(word: str, language: str) -> str | None:
    """The word in the letter case to lemmatise it in, if the dictionary says.

    A capital counts where the lemma has one too, as nouns and names do: `WEIN` is `Wein`.
    """
    if word == (lower := lower_case(word, language)):
        return word
    dictionary = dictionary_of(language)
    for spelling in (word, word[0] + lower_case(word[1:], language)):
        if lemma := dictionary.get(spelling):
            return lower if lemma.islower() else spelling
    return lower if lower in dictionary else None


def _spelled_out(character: str) -> str:
    letters = unicodedata.normalize("NFKC", character)
    return character if " " in letters else letters  # a few stand for whole phrases
