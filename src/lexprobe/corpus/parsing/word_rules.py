"""A pipeline's closing attribute ruler and lemmatiser, run once for each distinct token."""

from typing import Any, NamedTuple

import numpy as np

RULE_COMPONENTS = ["attribute_ruler", "lemmatizer"]

_KEY = ("ORTH", "TAG", "DEP", "POS", "MORPH", "LEMMA")
# What a rule may ask of a token, for its result to follow from the `_KEY`.
_FOLLOWS_FROM_KEY = {*_KEY, "TEXT", "LOWER", "IS_SPACE"}
_MAX_REMEMBERED = 500_000


class Word(NamedTuple):
    """In the pipeline's own labels. What it does not give is empty."""

    form: str
    lemma: str
    tag: str
    fine_tag: str
    features: str
    relation: str


def words_of(doc: Any) -> list[Word]:
    strings = doc.vocab.strings
    rows = doc.to_array(("ORTH", "LEMMA", "POS", "TAG", "MORPH", "DEP")).tolist()
    return [Word._make([strings[key] for key in row]) for row in rows]


class WordRules:
    """Token by token, these rules take as long as the parser does.

    A text in which a rule for several tokens applies, as for `gon na`, goes through them whole.
    Only a text that holds a word which such a rule names is searched for them.
    """

    def __init__(self, nlp: Any) -> None:
        from spacy.matcher import Matcher
        from spacy.pipeline import AttributeRuler

        self._vocab = nlp.vocab
        self._ruler, self._lemmatise = map(nlp.get_pipe, RULE_COMPONENTS)
        # The lemmatiser looks its guesses up in these, which are stored as lists.
        index = self._lemmatise.lookups.get_table("lemma_index", {})
        for tag in list(index):
            index[tag] = frozenset(index[tag])
        self._single = AttributeRuler(nlp.vocab)
        self._several, self._cues = Matcher(nlp.vocab), Matcher(nlp.vocab)
        for rule in self._ruler.patterns:
            if all(len(pattern) == 1 for pattern in rule["patterns"]):
                self._single.add(**rule)
                continue
            self._several.add("rule", rule["patterns"])
            cues = [
                max(pattern, key=lambda asked: "LOWER" in asked) for pattern in rule["patterns"]
            ]
            self._cues.add("cue", [[cue] for cue in cues])
        self._known: dict[bytes, Word] = {}
        self._cue_keys: set[bytes] = set()

    @staticmethod
    def suit(nlp: Any) -> bool:
        """Whether the pipeline closes with such rules, and they touch no more than the `_KEY`."""
        from spacy.lang.en.lemmatizer import EnglishLemmatizer
        from spacy.pipeline import AttributeRuler

        if nlp.pipe_names[-2:] != RULE_COMPONENTS:
            return False
        ruler, lemmatiser = map(nlp.get_pipe, RULE_COMPONENTS)
        # Other components under these names may look at a token's neighbours.
        if (type(ruler), type(lemmatiser)) != (AttributeRuler, EnglishLemmatizer):
            return False
        patterns = [pattern for rule in ruler.patterns for pattern in rule["patterns"]]
        asked = {name for pattern in patterns for token in pattern for name in token}
        given = {name for rule in ruler.patterns for name in rule["attrs"]}
        return lemmatiser.mode == "rule" and asked <= _FOLLOWS_FROM_KEY and given <= {*_KEY[1:]}

    def apply(self, docs: list[Any]) -> list[list[Word]]:
        if len(self._known) > _MAX_REMEMBERED:
            self._known.clear()
        rows = [doc.to_array(_KEY) for doc in docs]
        keys = [row.view(f"V{row.itemsize * len(_KEY)}").ravel().tolist() for row in rows]
        if new := [*dict.fromkeys(key for some in keys for key in some if key not in self._known)]:
            self._learn(new)
        return [
            words_of(self._lemmatise(self._ruler(doc)))
            if not self._cue_keys.isdisjoint(some) and self._several(doc, allow_missing=True)
            else list(map(self._known.__getitem__, some))
            for doc, some in zip(docs, keys, strict=True)
        ]

    def _learn(self, keys: list[bytes]) -> None:
        from spacy.tokens import Doc

        rows = np.frombuffer(b"".join(keys), np.uint64).reshape(len(keys), len(_KEY))
        doc = Doc(self._vocab, words=[self._vocab.strings[orth] for orth in rows[:, 0].tolist()])
        doc.from_array(_KEY[1:], rows[:, 1:].copy())
        if len(self._cues):
            self._cue_keys.update(keys[at] for _, at, _ in self._cues(doc, allow_missing=True))
        self._known.update(zip(keys, words_of(self._lemmatise(self._single(doc))), strict=True))
