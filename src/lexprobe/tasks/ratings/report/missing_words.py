"""The report's account of the rated words that have no vector."""

from collections import Counter
from dataclasses import dataclass

from lexprobe.tasks.ratings.align import Alignment

MAX_MISSING_WORDS = 2000


@dataclass(frozen=True)
class Gap:
    """Spaces that lack the same rated words. `n_alone` of those are in all the other spaces."""

    spaces: list[str]
    n_missing: int
    n_alone: int
    examples: tuple[str, ...]


def gaps(alignment: Alignment) -> list[Gap]:
    spaces: dict[tuple[str, ...], list[str]] = {}
    for name in alignment.entries:
        spaces.setdefault(tuple(alignment.missing(name)), []).append(name)
    lacked_by = Counter(word for words in spaces for word in set(words))
    return [
        Gap(names, len(words), sum(lacked_by[w] == 1 for w in words), words[:MAX_MISSING_WORDS])
        for words, names in spaces.items()
    ]
