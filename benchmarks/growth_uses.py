"""Semantic change, coherence and cohesion at two sizes."""

from functools import cache

import numpy as np

from benchmarks.corpora import plain_store, text_file, tokens, trained_space
from lexprobe.spaces.matrices import unit_length
from lexprobe.spaces.train import train_space
from lexprobe.study.change import Comparison, Control, controls_of
from lexprobe.study.corpora import CorpusSettings
from lexprobe.study.models import CountSettings
from lexprobe.study.uses import CoherenceSettings, CohesionSettings
from lexprobe.tasks.change.measure import measure_change
from lexprobe.tasks.change.splits import control_store, train_control
from lexprobe.tasks.texts.coherence import coherence
from lexprobe.tasks.texts.cohesion import cohesion

TOKENS = 200_000
MODEL = CountSettings(dim=50, window=2)
UNIT = "paragraph"


@cache
def two_corpora(folder, scale):
    """Two random draws from one text, each as long as it."""
    store, halves = plain_store(folder, scale * TOKENS), []
    for side in "ab":
        (place := folder / f"half-{scale}-{side}").mkdir(exist_ok=True)
        control = Control(split=0, side=side, min_count=5, unit=UNIT)
        halves.append(control_store([store, store], control, place))
    return halves


def splitting(folder, scale):
    stores = two_corpora(folder, scale)
    control = Control(split=0, min_count=5, unit=UNIT)
    return f"2 x {tokens(scale * TOKENS)}", lambda: control_store(stores, control, folder)


def measuring(folder, scale):
    stores, settings = two_corpora(folder, scale), Comparison(splits=2, unit=UNIT)
    corpus, root = CorpusSettings(path="any"), folder / f"change-{scale}"
    spaces = [train_space(store, MODEL, root / str(n), threads=1) for n, store in enumerate(stores)]
    controls = [
        train_control(stores, control, MODEL, root / name, threads=1)
        for name, control in controls_of(corpus, corpus, settings).items()
    ]

    def work():
        return measure_change(stores, spaces, controls, settings, threads=1)

    return f"2 x {tokens(scale * TOKENS)}", work


def coherence_of_a_text(folder, scale):
    space = trained_space(folder, TOKENS)
    text = CorpusSettings(path=text_file(folder, scale * TOKENS), format="text")
    return (
        tokens(scale * TOKENS),
        lambda: coherence(space, text, CoherenceSettings(), threads=1),
    )


def cohesion_of_a_list(folder, scale):
    space, settings = trained_space(folder, TOKENS), CohesionSettings(merge="none")
    rng = np.random.default_rng(1)
    lists = [rng.choice(len(space.words), 30 * scale, replace=False) for _ in range(1000)]
    words = [space.words[row] for row in lists[0]]

    def by_numpy():
        units = unit_length(space.vectors)
        return [(own @ own.T).mean() for own in map(units.__getitem__, lists)]

    return f"{len(words)} words", lambda: cohesion(space, words, settings), {"NumPy": by_numpy}


METHOD = """The trainings that change needs are not timed. NumPy averages the cosine matrices of
1,000 lists that it is handed. Ours also looks the words up, and draws 999 lists of equal frequency.
"""
STAGES = {
    "Split two corpora at random, for the control": splitting,
    "Align two spaces, and test change and breadth": measuring,
    "Score the coherence of a text": coherence_of_a_text,
    "Score the cohesion of a word list": cohesion_of_a_list,
}
