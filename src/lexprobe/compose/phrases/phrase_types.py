"""The types of short phrase. A phrase's words are always in English order."""

from dataclasses import dataclass

from lexprobe.runtime.errors import UserError, suggest
from lexprobe.study.composition import FittedSettings


@dataclass(frozen=True)
class PhraseType:
    """`head` and `functor` are places among the words. The functor is the word that is a matrix."""

    name: str
    n_words: int
    head: int
    functor: int

    def min_count(self, settings: FittedSettings) -> int:
        """How often a phrase of this type must be seen to be fitted to."""
        is_clause = self in (SUBJECT_VERB, SUBJECT_VERB_OBJECT)
        return settings.min_clause_count if is_clause else settings.min_count

    @property
    def arguments(self) -> list[int]:
        return [place for place in range(self.n_words) if place != self.functor]


ADJECTIVE_NOUN = PhraseType("adjective_noun", 2, head=1, functor=0)
NOUN_NOUN = PhraseType("noun_noun", 2, head=1, functor=0)
VERB_OBJECT = PhraseType("verb_object", 2, head=0, functor=0)
SUBJECT_VERB = PhraseType("subject_verb", 2, head=1, functor=1)
SUBJECT_VERB_OBJECT = PhraseType("subject_verb_object", 3, head=1, functor=1)

TYPES = {
    one.name: one
    for one in (ADJECTIVE_NOUN, NOUN_NOUN, VERB_OBJECT, SUBJECT_VERB, SUBJECT_VERB_OBJECT)
}
"""Those that are found in a parse."""

OTHER = "other"
MAX_WORDS = 50


def type_of(name: str, n_words: int) -> PhraseType:
    """A single word, and any phrase of the type `other`, has its last word as its head.

    Without a name, two words are an adjective and a noun.
    """
    if n_words > MAX_WORDS:
        raise UserError(f"A phrase may have {MAX_WORDS} words, and this one has {n_words:,}.")
    name = name or (ADJECTIVE_NOUN.name if n_words == 2 else OTHER)
    if name not in (*TYPES, OTHER):
        raise UserError(f"There is no type of phrase '{name}'. {suggest(name, [*TYPES, OTHER])}")
    if name == OTHER or n_words == 1:
        return PhraseType(OTHER, n_words, head=n_words - 1, functor=0)
    if n_words != TYPES[name].n_words:
        raise UserError(
            f"A phrase of the type {name} has {TYPES[name].n_words} words, and this one has "
            f"{n_words}. Leave out articles, or give the type `{OTHER}`."
        )
    return TYPES[name]
