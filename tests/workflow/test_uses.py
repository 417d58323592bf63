"""Semantic change in a study."""

from support import change
from support.studies import jobs_in, save, snakemake

from lexprobe.tasks.change.tables import ChangeTables


def test_a_study_finds_a_planted_change_and_keeps_its_splits(tmp_path):
    change.write_corpora(tmp_path, 600)
    (tmp_path / "one.txt").write_text(" ".join(change.paragraphs(3, change.AFTER, 600)), "utf-8")
    entry = {"corpora": ["old", "new"], "model": "m", "splits": 2}
    study = {
        "name": "tiny",
        "corpora": {"old": {"path": "old"}, "new": {"path": "new"}, "one": {"path": "one.txt"}},
        "models": {"m": change.SMALL_MODEL},
        "ratings": {},
        "change": {"c": entry, "untested": entry | {"corpora": ["old", "one"]}},
    }
    save(tmp_path, study)
    snakemake(tmp_path, "--cores=2")
    results = tmp_path / "results/tiny"
    assert {*ChangeTables.load(results / "tables/change/c").moved["word"][:3]} == {*change.BEFORE}
    page = (results / "report.html").read_text(encoding="utf-8")
    assert "Semantic change" in page
    assert f"“{change.MOVER}”" in page
    assert (page.count("moved further than"), page.count("No word was tested")) == (1, 1)
    assert ChangeTables.load(results / "tables/change/untested").moved["q"].isna().all()

    entry |= {"splits": 3, "top": 5}
    save(tmp_path, study)
    assert jobs_in(snakemake(tmp_path, "--dry-run")) == {
        *("change_control/c/split-2-a", "change_control/c/split-2-b"),
        *("change/c", "change_figure/c", "provenance", "report"),
    }
