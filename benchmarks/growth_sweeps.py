"""The analysis of a sweep: shares of variance, and the best setting on held-out items."""

import numpy as np

from benchmarks.growth_benchmarks import catalogued, random_space
from lexprobe.data.ratings import Ratings
from lexprobe.study.learners import RidgeSettings
from lexprobe.study.study import load_study
from lexprobe.tasks.benchmarks.outcomes import Outcomes
from lexprobe.tasks.benchmarks.score import score_items
from lexprobe.tasks.ratings.align import shared_words
from lexprobe.tasks.sweeps.halves import benchmark_task, ratings_task
from lexprobe.tasks.sweeps.tables import write_sweep_tables

N_WORDS, N_ATTRIBUTES = 535, 65


def analysing(make_task):
    def stage(folder, scale):
        windows = list(range(1, 4 * scale + 1))
        sweep = {"window": windows, "weighting": ["ppmi", "lmi", "llr"], "dim": [100, 300]}
        models = {"swept": {"kind": "count", "sweep": sweep}}
        study = load_study({"corpora": {"c": {"path": "any"}}, "models": models, "seeds": [1, 2]})
        spaces = list(study.trained_spaces())
        tasks = [("task", make_task(spaces, study.analysis, np.random.default_rng(0)))]
        return (
            f"{len(spaces)} spaces",
            lambda: write_sweep_tables(study.grids(), tasks, study.analysis, folder),
        )

    return stage


def on_men(spaces, analysis, random):
    items, settings = catalogued("men")
    [scored] = score_items(items, random_space(items.words), settings, threads=1).values()
    outcomes = {space: Outcomes.of(random.permutation(scored.values)) for space in spaces}
    return benchmark_task(items, outcomes, analysis)


def on_ratings(spaces, analysis, random):
    words, attributes = [f"w{n}" for n in range(N_WORDS)], [f"a{n}" for n in range(N_ATTRIBUTES)]
    ratings = Ratings(words, attributes, random.normal(size=(N_WORDS, N_ATTRIBUTES)))
    predicted = {space: random.normal(ratings.values) for space in spaces}
    alignment = shared_words(ratings, {"any": random_space(words)})
    return ratings_task(alignment, predicted, RidgeSettings(), analysis)


METHOD = """Three settings are swept, with two seeds. Each space's outcomes are random, and are
in memory beforehand."""
STAGES = {
    "Analyse a sweep on MEN": analysing(on_men),
    "Analyse a sweep on 535 words by 65 attributes": analysing(on_ratings),
}
