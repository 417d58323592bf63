"""Tiny studies with a planted signal, and running the real Snakefile on them."""

import csv
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import yaml

from lexprobe.jobs.job import Plan
from lexprobe.workflow.plan import all_parts

REPOSITORY = Path(__file__).parents[2]
N_TOPICS, N_WORDS = 6, 90


def word(number):
    return "w" + "".join("abcdefghij"[int(digit)] for digit in f"{number:03}")


def topic_shares():
    """How much each word belongs to each topic. Texts are drawn from this, and it is the rating."""
    return np.random.default_rng(0).dirichlet(np.full(N_TOPICS, 0.5), N_WORDS)


def planted_text(seed, n_paragraphs=1500):
    rng, shares = np.random.default_rng(seed), topic_shares()
    chances = (shares / shares.sum(axis=0)).T
    draws = [rng.choice(N_WORDS, 20, p=chances[n % N_TOPICS]) for n in range(n_paragraphs)]
    return "\n\n".join(" ".join(map(word, draw)) for draw in draws) + "\n"


def write_study(folder, **changes):
    """A study of 3 models x 2 corpora x 2 learners, with its files. Returns its settings."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "it's [a] {text}.txt").write_text(planted_text(1))
    (folder / "b.txt").write_text(planted_text(2))
    with (folder / "ratings.csv").open("w", newline="") as file:
        header = ["word", "category", *(f"topic{n}" for n in range(N_TOPICS))]
        rows = [[word(n), f"c{s.argmax()}", *s.round(4)] for n, s in enumerate(topic_shares())]
        csv.writer(file).writerows([header, *rows])
    small = {"dim": 8, "window": 5}
    study = {
        "name": "tiny",
        "corpora": {"a": {"path": "it's [a] {text}.txt"}, "b": {"path": "b.txt"}},
        "models": {
            "sgns": {"kind": "sgns", "subsample": 0, **small},
            "glove": {"kind": "glove", "window_weight": "flat", "epochs": 100, **small},
            "ppmi": {"kind": "count", **small},
        },
        "learners": {
            "mlp": {"kind": "mlp", "hidden": 16, "epochs": 150},
            "lt": {"kind": "linear", "epochs": 150},
        },
        "ratings": {"topics": {"path": "ratings.csv"}},
        "analysis": {"bootstrap": 50, "permutations": 19, "clusters": 4, "cluster_runs": 2},
    } | changes
    save(folder, study)
    return study


def save(folder, study):
    (folder / "config.yaml").write_text(yaml.safe_dump(study, sort_keys=False))


def snakemake(folder, *args, status=0, workflow=REPOSITORY, env=None):
    """Runs the workflow in `folder`, and returns all that it printed."""
    done = subprocess.run(
        [sys.executable, "-m", "snakemake", "--snakefile", workflow / "Snakefile", *args],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(workflow / "src")} | (env or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == status, done.stdout[-6000:]
    return done.stdout


def plan_of(study, memo_folder, threads=1):
    return Plan(study, all_parts(), REPOSITORY / "scripts", memo_folder, threads)


def jobs_in(output):
    """The jobs that Snakemake listed, each named as its log is: `train/a/sgns`."""
    return set(re.findall(r"^Job \d+: (\S+)$", output, re.MULTILINE))


def change(folder, keys, value):
    study = yaml.safe_load((folder / "config.yaml").read_text())
    *sections, key = keys.split(".")
    inner = study
    for section in sections:
        inner = inner[section]
    inner[key] = value
    save(folder, study)


def pending(folder, *args, **options):
    return jobs_in(snakemake(folder, "--dry-run", *args, **options))


def results_of(folder, *parts):
    """The bytes of a study's results, by path."""
    files = [file for part in parts for file in (folder / part).rglob("[!.]*") if file.is_file()]
    assert files
    return {str(file.relative_to(folder)): file.read_bytes() for file in files}


def scores_of(folder):
    with (folder / "tables" / "scores.csv").open() as file:
        cells = ("ratings", "corpus", "model", "learner")
        return {tuple(map(row.get, cells)): float(row["rho"]) for row in csv.DictReader(file)}
