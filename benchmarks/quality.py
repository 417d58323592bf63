"""The quality of vectors: Binder's ratings by ridge, and MEN and SimLex-999 by cosine."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from benchmarks.measure import LEXPROBE
from lexprobe.spaces.lengths import unit_length
from lexprobe.spaces.open import open_space

# File under $LEXPROBE_DATA, header lines, and the column of the rating.
SIMILARITY = {
    "MEN": ("men/MEN_dataset_natural_form_full", 0, 2),
    "SimLex": ("simlex999/SimLex-999.txt", 1, 3),
}
NO_STATISTICS = ["--set", "bootstrap=0", "--set", "permutations=0"]


def quality(*paths):
    """Mean scores of the given spaces or vector files."""
    scores = [{"Binder": probe_score(path), **_similarity(path)} for path in paths]
    return {name: float(np.mean([one[name] for one in scores])) for name in scores[0]}


def probe_score(path, *options):
    command = [*LEXPROBE, "probe", path, "binder", "--json", *NO_STATISTICS, *options]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["rho"]


def _similarity(path):
    space = open_space(path)
    unit = unit_length(space.vectors)
    scores = {}
    for name, (file, n_headers, column) in SIMILARITY.items():
        lines = Path(os.environ["LEXPROBE_DATA"], file).read_text().splitlines()[n_headers:]
        pairs = [
            (unit[space.rows[fields[0]]] @ unit[space.rows[fields[1]]], float(fields[column]))
            for fields in map(str.split, lines)
            if fields[0] in space.rows and fields[1] in space.rows
        ]
        scores[name] = spearmanr(pairs).statistic
    return scores
