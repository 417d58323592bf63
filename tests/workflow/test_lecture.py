"""configs/lecture.yaml: what it covers, and a small version of it on a treebank."""

import html
from collections import Counter
from typing import get_args

import pandas as pd
import pytest
import yaml
from support.studies import REPOSITORY, jobs_in, save, snakemake

from lexprobe.study.contexts import ContextKind
from lexprobe.study.fields import Measure
from lexprobe.study.models import Reduction, WeightingKind
from lexprobe.study.study import load_study
from lexprobe.tasks.benchmarks.chapter import read_tables


@pytest.fixture
def lecture():
    return yaml.safe_load((REPOSITORY / "configs" / "lecture.yaml").read_text())


def test_the_study_has_every_setting_and_a_sweep_of_48(lecture):
    study = load_study(lecture)
    counted = [model for model in study.model_variants().values() if model.kind == "count"]
    choices = {
        "context": ContextKind,
        "weighting": WeightingKind,
        "reduction": Reduction,
        "similarity": Measure,
    }
    for key, values in choices.items():
        assert {getattr(model, key) for model in counted} == set(get_args(values))
    assert (
        len({model.model_dump_json() for model in study.models["grid"].variants().values()}) >= 48
    )


@pytest.mark.slow
def test_a_small_version_runs_on_a_treebank(lecture, real_data, tmp_path):
    treebank = real_data("corpora/samples/en_ewt-ud-train.conllu.xz")
    lecture["corpora"] = {"ewt": {"path": str(treebank), "form": "lemma", "min_count": 10}}
    for model in lecture["models"].values():
        if "dim" in model:
            model["dim"] //= 5
    smaller = {"context": ["pos"], "weighting": ["log", "ppmi"], "dim": [20]}
    lecture["models"]["grid"]["sweep"] |= smaller
    lecture["analysis"]["cluster_runs"] = 2
    save(tmp_path, lecture)
    jobs = Counter(job.partition("/")[0] for job in jobs_in(snakemake(tmp_path, "--cores", "2")))

    models = load_study(lecture).model_variants()
    assert jobs["score_benchmarks"] == len(models)
    # Three for `direct`, one for the grid, four windows, and documents.
    assert (jobs["tokenise"], jobs["count"]) == (1, 9)
    # Two SVDs for the grid, one for ppmi, euclidean and ica, nine for a model each, and LDA, whose
    # measure is not the cosine. `lin` is derived from `sparse`.
    assert (jobs["train_base"], jobs["derive"]) == (13, 18)
    assert jobs["train"] == len(models) - 18

    results = tmp_path / "results" / "lecture"
    scores = read_tables(results)[0].query("main")
    for name, own in scores.groupby("benchmark"):
        assert set(own["model"]) == set(models), name
        assert own.query("compared")["n_used"].nunique() == 1, name
    assert set(scores["benchmark"]) == set(lecture["benchmarks"])
    defined = scores.dropna(subset=["low", "high"])
    assert defined["score"].between(defined["low"], defined["high"]).all()
    ppmi = scores.query("model == 'ppmi'").groupby("benchmark").first()
    for name in ("men", "priming", "analogy"):
        assert ppmi.loc[name, "low"] > ppmi.loc[name, "chance"], name

    variance = pd.read_csv(results / "tables" / "sweep_variance.csv").dropna(subset="share")
    totals = variance.groupby(["model", "task"])["share"].sum()
    assert totals.to_numpy() == pytest.approx(1, abs=1e-3)
    assert {("grid", "men"), ("direct", "men"), ("grid", "binder/ridge")} <= set(totals.index)
    best = pd.read_csv(results / "tables" / "sweep_best.csv").set_index(["model", "task"])
    men = best.loc["grid", "men"]
    assert men["n_choosing"] + men["n_used"] == ppmi.loc["men", "n_used"]
    # These kinds fit to the items, and the sweep has to take the fit to the shared ones.
    values = pd.read_csv(results / "tables" / "sweep_values.csv").set_index(["task", "value"])
    content = scores.query("model == 'direct~context=content'").groupby("benchmark").first()
    for name in ("priming", "bless", "battig"):
        in_sweep = values.loc[[(name, "content")], "mean"].item()
        assert in_sweep == pytest.approx(content.loc[name, "score"]), name
    assert men["chosen"] in html.unescape((results / "report.html").read_text())

    assert "Nothing to be done" in snakemake(tmp_path, "--cores", "2")
