"""Small files with something to be found in them."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
from support.tables import delimited

from lexprobe.spaces.space import Space

WORDS = ["null", "nan", "007", "café", *(f"{a}{b}o" for a in "bdfgklm" for b in "aeiouyrs")]


def write_planted():
    """Writes `space`, `norms.csv` and `corpus.txt`. In vectors and text alike, `size` is there to
    be found. The last five words are not rated, and `unseen` has no vector.
    """
    rng = np.random.default_rng(1)
    vectors = rng.normal(size=(len(WORDS), 6)).astype(np.float32)
    Space(WORDS, vectors).save(Path("space"))
    size = vectors[:, 0].astype(float)
    rows = [[word, size[at].item(), rng.normal()] for at, word in enumerate(WORDS[:-5])]
    table = [["word", "size", "noise"], *rows, ["unseen", 1.0, 1.0]]
    Path("norms.csv").write_text(delimited(table), encoding="utf-8")
    paragraphs = []
    for topic in rng.uniform(-2, 2, 1500):
        weights = np.exp(-((size - topic) ** 2))
        paragraphs.append(" ".join(rng.choice(WORDS, 12, p=weights / weights.sum())))
    Path("corpus.txt").write_text("\n\n".join(paragraphs), encoding="utf-8")
    return SimpleNamespace(words=WORDS, vectors=vectors, size=size)
