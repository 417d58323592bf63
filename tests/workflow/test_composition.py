import csv

import pytest
import yaml
from support.parsed_phrases import adjective, noun, parsed_text
from support.studies import REPOSITORY, plan_of, save, snakemake

from lexprobe.runtime.errors import UserError
from lexprobe.study.study import load_study


def phrase(number, shift):
    return f"{adjective(2 * ((number // 4 + shift) % 4) + number % 2)} {noun(number)}"


@pytest.fixture
def study(tmp_path):
    """configs/composition.yaml on a made-up corpus. Phrases are alike if their topics are."""
    (tmp_path / "text.conllu").write_text(parsed_text())
    pairs = [(n, (7 * n + n // 3) % 24) for n in range(1, 24)]
    (tmp_path / "pairs.csv").write_text(
        "".join(f"{phrase(a, 0)},{phrase(b, 1)},{int(a % 4 == b % 4)}\n" for a, b in pairs)
    )
    study = yaml.safe_load((REPOSITORY / "configs" / "composition.yaml").read_text())
    study["corpora"]["wiki"] = {"path": "text.conllu", "form": "lemma", "boundary": "sentence"}
    for model in ("svd", "sgns"):
        study["models"][model]["dim"] = 12
    study["models"]["sgns"] |= {"subsample": 0, "epochs": 2}
    del study["composition"]["autoencoder"], study["composition"]["untrained"]
    drawn = {name: one for name, one in study["benchmarks"].items() if "corpus" in one}
    study["benchmarks"] = {"pairs": {"path": "pairs.csv", "kind": "phrases"}, **drawn}
    return study | {"analysis": {"bootstrap": 50}}


def table(folder, name):
    with (folder / "results" / "composition" / "tables" / f"{name}.csv").open() as file:
        return list(csv.DictReader(file))


def test_a_small_copy_of_the_composition_study(tmp_path, study):
    save(tmp_path, study)
    snakemake(tmp_path, "--cores", "1")
    main = {
        (row["benchmark"], row["model"], row["method"]): float(row["score"])
        for row in table(tmp_path, "benchmarks")
        if row["main"] == "True"
    }
    fixed = {"additive", "multiplicative", "head"}
    for benchmark in study["benchmarks"]:
        for model in study["models"]:
            methods = {key[2] for key in main if key[:2] == (benchmark, model)}
            if model == "sparse":
                assert methods == (set() if benchmark == "held_out" else fixed)
            else:
                assert methods == fixed | study["composition"].keys()
    for model in ("svd", "sgns"):
        assert main["pairs", model, "lexical_function"] > 0.6
        assert main["held_out", model, "lexical_function"] > main["held_out", model, "head"]

    notes = {(row["model"], row["note"]) for row in table(tmp_path, "composition") if row["note"]}
    assert notes == {("sparse", "skipped: the space is not reduced")}
    page = (tmp_path / "results" / "composition" / "report.html").read_text()
    assert "On held_out (reciprocal_rank" in page
    assert "wiki / sparse had to go without" in page
    assert "attested against unattested" in page


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"composition": {"additive": {"kind": "weighted"}}}, "composition.additive: that name"),
        ({"composition": {"head": {"kind": "additive"}}}, "composition.head: that name"),
        ({"benchmarks": {"b": {"kind": "held_out", "corpus": "wik"}}}, "Did you mean 'wiki'"),
        ({"corpora": {"wiki": {"path": "pairs.csv", "format": "text"}}}, "'wiki' has no parse"),
        ({"models": {"m": {"kind": "count", "reduction": "none"}}}, "needs the vectors"),
    ],
)
def test_a_study_that_cannot_compose_is_refused(tmp_path, monkeypatch, study, change, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UserError, match=message):
        plan_of(load_study(study | change), tmp_path, 1)
