"""From the CLAWS7 tags of COCA to the word classes of Universal Dependencies."""

from functools import lru_cache

from lexprobe.corpus.annotation import TAGS

# The longest start that a tag has decides. CLAWS does not tell the auxiliaries `be`, `do` and
# `have` from the full verbs.
_STARTS = {
    "ADJ": "j da md",
    "ADP": "i rp",
    "ADV": "r",
    "AUX": "vb vd vh vm",
    "CCONJ": "cc",
    "DET": "at d",
    "INTJ": "uh",
    "NOUN": "nd nn",
    "NUM": "m",
    "PART": "ge to xx",
    "PRON": "app ex p",
    "PROPN": "np",
    "PUNCT": "y",
    "SCONJ": "bcl cs",
    "VERB": "vv",
}
_CLASSES = {start: TAGS.index(tag) for tag, starts in _STARTS.items() for start in starts.split()}


@lru_cache(1 << 14)
def universal_tag(tag: bytes) -> int:
    """A place in `TAGS`. Of alternatives, as in `vvd_jj`, the first is the likeliest."""
    name = tag.strip().decode(errors="ignore").lower()
    return next((_CLASSES[name[:size]] for size in (3, 2, 1) if name[:size] in _CLASSES), 0)
