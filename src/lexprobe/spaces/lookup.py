"""Which entry of a space stands for a rated or typed word."""

from lexprobe.corpus.normalise import lookup_forms
from lexprobe.data.ratings import Ratings
from lexprobe.spaces.space import Space


def find_entry(word: str, space: Space, *, verb: bool = False) -> str | None:
    """The entry of the space's vocabulary that stands for a word. A vector of zeros is none."""
    for form in lookup_forms(word, space.meta.get("normalising"), verb=verb):
        if form in space.rows and space.has(space.rows[form]):
            return form
    return None


def find_rated_entries(ratings: Ratings, space: Space) -> list[str | None]:
    """Each rated word's entry, going by what the table as a whole says of its words."""
    # Where every word is in capitals, `CAT` is the animal and not an acronym.
    in_capitals = all(word == word.upper() for word in ratings.words)
    classes = ratings.word_classes or [""] * len(ratings.words)
    entries = []
    for word, word_class in zip(ratings.words, classes, strict=True):
        verb = word_class == "verb" or ratings.dataset == "binder"  # a copy may lack the classes
        found = find_entry(word.lower(), space, verb=verb) if in_capitals else None
        entries.append(found or find_entry(word, space, verb=verb))
    return entries
