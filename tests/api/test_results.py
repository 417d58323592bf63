"""How results show, and a study from Python."""

from importlib import import_module
from pathlib import Path

import pandas as pd
import pytest
import yaml
from support.report_study import write_study
from support.report_tables import AWKWARD

import lexprobe as lp
from lexprobe.tasks.change.columns import TABLES
from lexprobe.workflow.subjects import modules_named

MARKUP = "<i>$x^$</i>"


def assert_shows_whole(figure):
    drawn, page = figure.get_tightbbox(), figure.bbox_inches
    assert page.padded(0.03).contains(*drawn.p0)
    assert page.padded(0.03).contains(*drawn.p1)
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_results_are_short_escaped_and_drawn_whole(planted):
    ratings = pd.read_csv("norms.csv", keep_default_na=False).assign(constant=1.5)
    Path("<i>.txt").write_text("Null nan. Nan bao. Bao null.")
    probe = lp.probe(
        "space", ratings.rename(columns={"size": MARKUP}), attributes=[MARKUP, "constant"]
    )
    coherence = lp.coherence("space", "<i>.txt")
    for result in (probe, coherence, lp.cohesion("space", planted.words[:40], match="none")):
        assert len(repr(result)) < 120
        assert "<i>" not in result._repr_html_()
        assert_shows_whole(result.plot())
    assert "&lt;i&gt;" in probe._repr_html_()
    assert MARKUP in [label.get_text() for label in probe.plot().axes[0].get_yticklabels()]
    assert len(repr(lp.load("space"))) < 120


def test_a_studys_tables_keep_words_as_text(tmp_path):
    write_study(folder := tmp_path / "results" / "trial")
    results = lp.load_results(str(folder))
    assert {"scores", "attributes", "words"} <= set(results) & set(dir(results))
    assert set(AWKWARD) <= set(results.words["word"])
    assert results["scores"].equals(results.scores)
    assert "scores" in repr(results)
    assert "<table" in results._repr_html_()
    for figure in ("attributes", "domains", "categories", "entropy"):
        assert_shows_whole(results.plot(figure))
    assert not hasattr(results, "score")
    with pytest.raises(lp.UserError, match="Did you mean 'scores'"):
        results["score"]
    for wrong in (tmp_path, folder.parent, folder.with_name("trail")):
        with pytest.raises(lp.UserError, match=r"holds no tables.*results/trial"):
            lp.load_results(wrong)


def test_tables_in_sub_folders_are_named_by_their_path(tmp_path):
    TABLES["moved"].write(tmp_path / "tables" / "change" / "fiction", [{"word": "007", "p": 0.5}])
    results = lp.load_results(tmp_path)
    assert list(results) == ["change/fiction/moved"]
    assert results["change/fiction/moved"][["word", "p"]].values.tolist() == [["007", 0.5]]


def test_no_two_subjects_give_a_table_one_name():
    names = [
        name for one in modules_named("columns").values() for name in import_module(one).TABLES
    ]
    assert len(names) == len(set(names)) > 0


@pytest.mark.slow
def test_a_study_is_started_run_and_opened(planted, capfd):
    folder = lp.init("study")
    study = {
        "name": "small",
        "corpora": {"text": {"path": "../corpus.txt"}},
        "models": {"ppmi": {"kind": "count", "dim": 4}},
        "learners": {"ridge": {"kind": "ridge"}},
        "ratings": {"norms": {"path": "../norms.csv"}},
    }
    (folder / "config.yaml").write_text(yaml.safe_dump(study))
    results = lp.run(folder, cores=1)
    alone = lp.probe(results.folder / "spaces/text/ppmi", "norms.csv")
    assert results.scores["rho"].item() == pytest.approx(alone.rho)
    assert capfd.readouterr().out == ""
    (folder / "config.yaml").write_text(yaml.safe_dump(study | {"modles": {}}))
    with pytest.raises(lp.UserError, match="Did you mean 'models'"):
        lp.run(folder)
