"""Small generated studies, taken through both stages of the analysis."""

import numpy as np

from lexprobe.data.ratings import Ratings
from lexprobe.learners.learner import cross_validate
from lexprobe.spaces.space import Space
from lexprobe.study.analysis import AnalysisSettings, Design
from lexprobe.study.learners import RidgeSettings
from lexprobe.tasks.ratings.align import shared_words
from lexprobe.tasks.ratings.analyse import analyse_space
from lexprobe.tasks.ratings.columns import TABLES
from lexprobe.tasks.ratings.predictions import write_predictions
from lexprobe.tasks.ratings.tables import write_tables

QUICK = AnalysisSettings(bootstrap=100, permutations=19, cluster_runs=2)


def rated(values, words=None, **labels):
    words = words or [f"w{row}" for row in range(len(values))]
    return Ratings(words, [f"a{column}" for column in range(values.shape[1])], values, **labels)


def space_of(words, vectors):
    return Space(list(words), vectors.astype(np.float32), counts=np.arange(len(words), 0, -1))


def analyse(folder, ratings, spaces, settings=QUICK, *, design=None, learners=None, threads=1):
    """The tables of a study with these spaces, by name."""
    learners = learners or {"ridge": RidgeSettings()}
    alignment = shared_words(ratings, spaces)
    alignment.save(aligned := folder / "aligned.json")
    analyses = {}
    for name, space in spaces.items():
        space.save(stored := folder / name / "space")
        files = {learner: folder / name / f"{learner}.csv" for learner in learners}
        for learner, file in files.items():
            values = cross_validate(alignment.problem(name, space), learners[learner], threads=1)
            write_predictions(file, alignment, values)
        out = analyses[name] = folder / name / "findings.npz"
        analyse_space(aligned, name, stored, files, learners, settings, out, threads=threads)
    write_tables(
        {"r": aligned}, {"r": analyses}, design or Design(), settings, folder / "tables", folder
    )
    return {name: table.read(folder / "tables") for name, table in TABLES.items()}
