"""Word boundaries that no space or punctuation shows: elision, and scripts without spaces.

The scanner finds tokens alike in every language, and these rules cut some of them further.
Imports no NumPy.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

from lexprobe.corpus.words.normalise import APOSTROPHES, dictionary_of, fold, rules_of
from lexprobe.runtime.errors import UserError, hint

ELIDING_LANGUAGES = ("ca", "fr", "it")

# Bodies of character classes, for the scripts that ICU segments by dictionary.
_HAN_AND_HIRAGANA = r"\u3005-\u3007\u3041-\u309f\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_KATAKANA = r"\u30a1-\u30ff\uff66-\uff9f"
_SOUTHEAST_ASIAN = r"\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Burmese, Khmer
_UNSPACED = f"[{_HAN_AND_HIRAGANA}{_KATAKANA}{_SOUTHEAST_ASIAN}]"
# Few words have this many such characters. Katakana does not count, as loanwords are long.
_CLAUSE = f"(?:[{_HAN_AND_HIRAGANA}].*?){{5}}|[{_SOUTHEAST_ASIAN}]{{14}}"
_MAX_SHARE_IN_CLAUSES = 0.1

# Vowels as UAX 29 has them for French and Italian, with the mute h and the ligatures.
_BEGINS_AFTER_ELISION = "aeiouyhæœ"
_LONGEST_LISTED = 64  # bounds the work for each apostrophe
_NOT_IN_RULES_1 = r"[_\u00b7\u055a-\u055f\u05f3\u05f4\u2018\u2027\uff07\"]"


def cut(token: str, language: str | None, segment: bool) -> tuple[str, ...]:
    """The words of one of the scanner's tokens, as written and in order."""
    words = _segmented(token) if segment else [token]
    if language in ELIDING_LANGUAGES:
        words = [piece for word in words for piece in _without_elision(word, language)]
    return tuple(words)


def cut_as_in(token: str, normalising: Mapping[str, Any] | None) -> tuple[str, ...]:
    """What a token of the scanner's would have been in the corpus that has this record."""
    if not normalising:
        return (token,)
    if rules_of(normalising) == 1:
        return tuple(filter(None, re.split(_NOT_IN_RULES_1, token))) or (token,)
    return cut(token, normalising.get("language"), bool(normalising.get("segmented")))


def refuse_unsegmented(types: Iterable[tuple[str, int]], n_characters: int, corpus: str) -> None:
    """Stop if clauses are most of the text in unspaced scripts, and a good part of all text.

    `types` are tokens with their counts, and may lack those in ASCII. `n_characters` is of all.
    """
    is_unspaced, is_clause = re.compile(_UNSPACED).search, re.compile(_CLAUSE).search
    unspaced = {token: len(token) * count for token, count in types if is_unspaced(token)}
    clauses = {token: size for token, size in unspaced.items() if is_clause(token)}
    if sum(clauses.values()) > max(
        sum(unspaced.values()) / 2, _MAX_SHARE_IN_CLAUSES * n_characters
    ):
        raise UserError(
            f"The corpus {corpus} has no spaces between words, so whole clauses such as "
            f"'{next(iter(clauses))[:40]}' would count as words. To have it segmented, set "
            f"{hint('segment', True)}. If these are words, set {hint('segment', False)}."
        )


def _without_elision(token: str, language: str) -> list[str]:
    """`l'eau` gives `l'` and `eau`, and Catalan `porta'l` gives `porta` and `'l`.

    The dictionary says what is one word all the same (`aujourd'hui`), and which short forms may
    stand before a consonant or digit (`l'11`). A compound such as `chef-d'œuvre` stays whole.
    """
    dictionary, words = dictionary_of(language), []

    def lemma(text: str) -> str:
        return dictionary.get(fold(text, lowercase=True, language=language), "")

    start = 0
    for found in re.finditer(f"[{APOSTROPHES}](?=[^{APOSTROPHES}])", token):
        rest = token[start : found.end() + _LONGEST_LISTED]
        before, after = token[start : found.start()], rest[found.end() - start :]
        if not before or "'" in lemma(rest):
            break
        first = unicodedata.normalize("NFD", after[0])[0].lower()
        if before.isalpha() and (first in _BEGINS_AFTER_ELISION or lemma(f"{before}'")):
            end = found.end()
        elif lemma(f"'{after}"):
            end = found.start()
        else:
            break
        words.append(token[start:end])
        start = end
    return [*words, token[start:]]


def _segmented(token: str) -> list[str]:
    if not re.search(_UNSPACED, token):
        return [token]
    try:
        from icu4py.breakers import WordBreaker
    except ImportError:
        raise UserError("`segment: true` needs ICU. Run `pip install icu4py`.") from None
    return [word for word in WordBreaker(token, "") if any(map(str.isalnum, word))] or [token]
