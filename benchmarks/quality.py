"""The quality of vectors: Binder's ratings by ridge, and MEN and SimLex-999 by cosine."""

import json
import subprocess

import numpy as np

from benchmarks.measure import LEXPROBE
from lexprobe.spaces.open import open_space
from lexprobe.study.analysis import AnalysisSettings
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.tasks.evaluate import evaluate
from lexprobe.tasks.reading import read_items

SIMILARITY = {"MEN": "men", "SimLex": "simlex999"}
DATASETS = ["binder", *SIMILARITY.values()]
NO_STATISTICS = ["--set", "bootstrap=0", "--set", "permutations=0"]


def quality(*paths):
    """Mean scores of the given spaces or vector files."""
    scores = [{"Binder": probe_score(path), **_similarity(path)} for path in paths]
    return {name: float(np.mean([one[name] for one in scores])) for name in scores[0]}


def probe_score(path, *options):
    command = [*LEXPROBE, "probe", path, "binder", "--json", *NO_STATISTICS, *options]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["rho"]


def _similarity(path):
    space, scores = open_space(path), {}
    for title, name in SIMILARITY.items():
        settings = BenchmarkSettings(dataset=name)
        rows = evaluate(space, read_items(settings), settings, AnalysisSettings(bootstrap=0))
        scores[title] = next(row["score"] for row in rows if row["metric"] == "spearman")
    return scores
