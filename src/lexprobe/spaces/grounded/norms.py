"""The space of an entry with `norms`: one dimension for each feature."""

import numpy as np

from lexprobe.corpus.words.forms import plain
from lexprobe.corpus.words.normalise import fold
from lexprobe.data.load_ratings import load_ratings
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.progress import log
from lexprobe.spaces.pretrained.build import Ingredients
from lexprobe.spaces.space import Space


def norms_space(given: Ingredients) -> Space:
    """A feature that is not given is one that nobody listed. A word is the mean of its senses.

    `meta["norms"]` names the catalogue's entry that the table is, or is a copy of.
    """
    settings = given.settings.norms
    assert settings is not None
    # As ratings, rare features are left out. Here they tell the concepts apart.
    norms = load_ratings(settings.model_copy(update={"min_words": settings.min_words or 1}))
    if n_blank := int(np.isnan(norms.values).sum()):
        log.info("  As feature norms, those %d count as features that nobody listed.", n_blank)
    values = np.nan_to_num(norms.values)
    senses: dict[str, list[int]] = {}
    for row, word in enumerate(norms.words):
        if values[row].any():
            bare = fold(plain(word), lowercase=True, language="en")
            senses.setdefault("_".join(bare.split()), []).append(row)
    if not senses:
        raise UserError(f"No word of {settings.path} has a feature. Check `attributes`.")
    words = sorted(senses)
    vectors = np.array([values[senses[word]].mean(axis=0) for word in words], np.float32)
    meta = {"features": norms.attributes, "norms": [norms.dataset] if norms.dataset else []}
    return Space(words, vectors, meta | {"seen": dict.fromkeys(words, 0)})
