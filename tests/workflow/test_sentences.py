import csv

import pytest
import yaml
from support.studies import REPOSITORY, jobs_in, save, snakemake

pytestmark = pytest.mark.extras


def main_scores(folder):
    with (folder / "tables" / "benchmarks.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["main"] == "True"]
    cells = ("benchmark", "model", "method")
    return {tuple(map(row.get, cells)): float(row["score"] or "nan") for row in rows}


def test_the_composition_study_in_small(tmp_path, real_data):
    pytest.importorskip("en_core_web_sm", reason="needs spaCy: run `make test-pretrained`")
    real_data("corpora/enwiki")
    study = yaml.safe_load((REPOSITORY / "configs" / "composition.yaml").read_text())
    study["corpora"]["wiki"] |= {"max_tokens": 20_000, "min_count": 2}
    study["models"] = {"svd": study["models"]["svd"] | {"dim": 20}}
    study["composition"]["autoencoder"] |= {"epochs": 1, "pool": 5}
    study["composition"]["untrained"] |= {"pool": 5}
    for name, source in {"test": "SICK_test_annotated.txt", "train": "SICK_trial.txt"}.items():
        lines = real_data(f"sick/{source}").read_text().splitlines(keepends=True)
        (tmp_path / f"{name}.tsv").write_text("".join(lines[:300]))
    own = {"path": "test.tsv", "train": "train.tsv", "min_known": 0.2}
    study["benchmarks"] = {
        "phrases": study["benchmarks"]["mitchell_lapata_2010"],
        "sick": own | {"kind": "relatedness"},
        "sick_entailment": own | {"kind": "entailment"},
    }
    study["analysis"] = {"bootstrap": 50}
    save(tmp_path, study)

    jobs = jobs_in(snakemake(tmp_path, "--cores", "2"))
    assert sum(job.startswith("parse_sentences/") for job in jobs) == 1
    assert "train_autoencoder/wiki/svd/autoencoder" in jobs
    scores = main_scores(tmp_path / "results" / "composition")
    for method in ("additive", "weighted", "overlap", "autoencoder", "autoencoder+features"):
        assert scores["sick", "svd", method] > 0.2
        assert scores["sick_entailment", "svd", method] > 0.4
    assert scores["sick", "svd", "untrained"] != scores["sick", "svd", "autoencoder"]
    page = (tmp_path / "results" / "composition" / "report.html").read_text()
    for part in ("Socher et al.", "It was not trained", "the same further features"):
        assert part in page
