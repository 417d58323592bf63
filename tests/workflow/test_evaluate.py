"""A study with benchmarks, through the real Snakefile."""

import html

import numpy as np
import pytest
from support.benchmarks import rows_of_each_kind, write_rows
from support.studies import N_WORDS, jobs_in, save, snakemake, topic_shares, word, write_study

from lexprobe.runtime.errors import UserError
from lexprobe.study.study import load_study
from lexprobe.tasks.benchmarks.chapter import read_tables


def test_benchmarks_reach_the_tables_and_the_report_and_retrain_nothing(tmp_path):
    names, shares = [*map(word, range(N_WORDS))], topic_shares()
    write_rows(
        tmp_path / "it's.tsv",
        zip(names, np.char.add("c", shares.argmax(1).astype(str)), strict=True),
    )
    write_rows(tmp_path / "primes.tsv", rows_of_each_kind(names)["priming"])
    write_rows(tmp_path / "few.txt", zip(names[:20], *shares.T, strict=False), " ")
    study = write_study(
        tmp_path,
        corpora={"b": {"path": "b.txt"}},
        models={"ppmi": {"kind": "count", "dim": 8, "window": 5}},
        vectors={"few": {"path": "few.txt"}},
        ratings={},
        benchmarks={"topics": {"path": "it's.tsv"}, "primes": {"path": "primes.tsv"}},
    )
    snakemake(tmp_path, "--cores", "1")
    results = tmp_path / "results" / "tiny"
    scores, differences = read_tables(results)
    trained, few = scores[scores["benchmark"] == "topics"].to_dict("records")
    assert (trained["model"], trained["n_used"], trained["compared"]) == ("ppmi", N_WORDS, True)
    assert trained["low"] > trained["chance"] + 0.2
    assert (few["n_used"], few["compared"]) == (20, False)
    assert differences["n_used"].iloc[0] == 20
    page = html.unescape((results / "report.html").read_text())
    assert f"topics: b / ppmi has purity {trained['score']:.3f}" in page
    assert "Scored apart, for sharing too few items: pretrained / few." in page

    study["benchmarks"]["more"] = {"path": "primes.tsv", "similarity": "euclidean"}
    save(tmp_path, study)
    assert {job.partition("/")[0] for job in jobs_in(snakemake(tmp_path, "--dry-run"))} == {
        *("read_benchmark", "score_benchmarks", "benchmark_tables", "benchmark_figures"),
        *("provenance", "report"),
    }


def test_a_measure_that_does_not_suit_a_model_is_refused_with_the_study():
    benchmarks = {"men": {"dataset": "men", "similarity": "lin"}}
    with pytest.raises(UserError, match=r"benchmarks\.men\.similarity: lin .* 'sgns'"):
        load_study({"corpora": {"a": {"path": "a.txt"}}, "benchmarks": benchmarks})
