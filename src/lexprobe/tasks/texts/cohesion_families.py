"""Words that are alike because they are one word: glow, glowing, glowworm."""

from collections.abc import Sequence
from itertools import takewhile

from scipy.cluster.hierarchy import DisjointSet

from lexprobe.corpus.words.normalise import lemmas

SHORTEST_STEM = 4
_LETTERS_AFTER_ONSET = 2
_SHORTEST_FIRST_PART = 2


def families(words: Sequence[str], language: str, *, stems: bool) -> list[list[str]]:
    """`words` in groups that share a lemma or, with `stems`, what looks like a stem.

    If all words begin alike, a stem is that onset and two more letters, and four at least. If all
    end alike, `overjump` goes with `jump`, while `clump` is apart from `lump`. Grouping too much
    only shortens a list, but grouping too little would pass for cohesion.
    """
    lower = [word.lower() for word in words]
    keys = [{("lemma", lemma)} for lemma in lemmas(lower, lowercase=True, language=language)]
    onset, rime = _shared_start(lower), _shared_start([word[::-1] for word in lower])
    listed = set(lower)
    for word, own in zip(lower, keys, strict=True):
        own.add(("lemma", word))
        if stems and onset:
            own.add(("stem", word[: max(SHORTEST_STEM, len(onset) + _LETTERS_AFTER_ONSET)]))
        if stems and rime:
            cuts = range(_SHORTEST_FIRST_PART, len(word) - max(SHORTEST_STEM, len(rime) + 1) + 1)
            own |= {("lemma", word[cut:]) for cut in cuts if word[cut:] in listed}

    kin = DisjointSet(words)
    first_with: dict[tuple[str, str], str] = {}
    for word, own in zip(words, keys, strict=True):
        for key in own:
            kin.merge(word, first_with.setdefault(key, word))
    groups: dict[str, list[str]] = {}
    for word in words:
        groups.setdefault(kin[word], []).append(word)
    return list(groups.values())


def _shared_start(words: list[str]) -> str:
    alike = takewhile(lambda letters: len(set(letters)) == 1, zip(*words, strict=False))
    return "".join(letters[0] for letters in alike)
