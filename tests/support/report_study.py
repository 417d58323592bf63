"""A small finished study, scored by the real analysis, for the report to be written from."""

from dataclasses import replace

import numpy as np
from support.report_tables import AWKWARD, names

from lexprobe.data.ratings import Ratings
from lexprobe.learners.learner import cross_validate
from lexprobe.runtime.files import write_json
from lexprobe.spaces.space import Space
from lexprobe.study.analysis import Design
from lexprobe.study.study import Study
from lexprobe.tasks.ratings.align import shared_words
from lexprobe.tasks.ratings.analyse import analyse_space
from lexprobe.tasks.ratings.predictions import write_predictions
from lexprobe.tasks.ratings.report.figures import draw_figures
from lexprobe.tasks.ratings.tables import write_tables

ATTRIBUTES = ["Vision", "Sound", AWKWARD[2], AWKWARD[3], "Constant"]
UNKNOWN = "<b>unknown</b>"
HOW_TO_GET = "Run `lexprobe data fetch glasgow` <first>."


def write_study(folder, n_words=90, **analysis):
    """Fill results/<name>/, but for the pages. The model `good` knows the ratings; `noise` not.

    The ratings pass for Binder's, so that there are claims. `noise` lacks the word UNKNOWN.
    """
    study = Study(
        name="trial",
        corpora={"text": {"path": "<i>novels.txt"}},
        models={"noise": {"kind": "glove"}, "good": {"kind": "sgns"}},
        learners={"ridge": {"kind": "ridge"}},
        ratings={"norms": {"path": "norms.csv"}, "more": {"dataset": "glasgow", "optional": True}},
        analysis={"bootstrap": 50, "permutations": 39, "cluster_runs": 1} | analysis,
    )
    random = np.random.default_rng(0)
    words = [*AWKWARD, "冰淇淋", *names("word", n_words - len(AWKWARD) - 2), UNKNOWN]
    meaning = random.normal(size=(n_words, 8))
    values = 3 + meaning[:, :5] + 0.2 * random.normal(size=(n_words, 5))
    values[:, 4], values[0, 1] = 2, np.nan
    labels = [AWKWARD[row % 4] for row in range(n_words)]
    domains = ["Vision", "Audition", "Social", "Social", "Emotion"]
    ratings = Ratings(words, ATTRIBUTES, values, domains, labels, labels, dataset="binder")
    good = Space(words, meaning.astype(np.float32))
    noise = replace(good, words=words[:-1], vectors=random.permutation(good.vectors)[:-1])
    spaces = {"text/noise": noise, "text/good": good}

    alignment, aligned = shared_words(ratings, spaces), folder / "aligned" / "norms.json"
    alignment.save(aligned)
    analyses = {}
    for name, space in spaces.items():
        stored, predicted = folder / "spaces" / name, folder / f"predictions/norms/{name}/ridge.csv"
        space.save(stored)
        held_out = cross_validate(
            alignment.problem(name, space), study.learners["ridge"], threads=1
        )
        write_predictions(predicted, alignment, held_out)
        out = analyses[name] = folder / "analysis" / f"{name}.npz"
        arguments = {"ridge": predicted}, study.learners, study.analysis, out
        analyse_space(aligned, name, stored, *arguments, threads=1)
    design = Design(model_kinds={name: model.kind for name, model in study.models.items()})
    write_tables(
        {"norms": aligned},
        {"norms": analyses},
        design,
        study.analysis,
        folder / "tables",
        aligned.parent,
    )
    draw_figures(folder / "tables", "norms", folder / "figures" / "norms")
    write_json(folder / "provenance" / "study.json", study.model_dump(mode="json"))
    run = {"missing": {"more": HOW_TO_GET}, "cpu": "A <cpu>", "versions": {"numpy": np.__version__}}
    write_json(folder / "provenance" / "run.json", run | {"inputs": {"norms.csv": "0" * 64}})
    return folder
