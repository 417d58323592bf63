"""Semantic change in a study."""

from support import change
from support.studies import jobs_in, save, snakemake

from lexprobe.tasks.change.tables import ChangeTables


def test_a_study_finds_a_planted_change_and_keeps_its_splits(tmp_path):
    change.write_corpora(tmp_path, 600)
    entry = {"corpora": ["old", "new"], "model": "m", "splits": 2}
    study = {
        "name": "tiny",
        "corpora": {"old": {"path": "old.txt"}, "new": {"path": "new.txt"}},
        "models": {"m": change.SMALL_MODEL},
        "ratings": {},
        "change": {"c": entry},
    }
    save(tmp_path, study)
    snakemake(tmp_path, "--cores=2")
    results = tmp_path / "results/tiny"
    assert ChangeTables.load(results / "tables/change/c").moved["word"][0] == change.MOVER
    page = (results / "report.html").read_text(encoding="utf-8")
    assert "Semantic change" in page
    assert f"“{change.MOVER}”" in page

    entry |= {"splits": 3, "top": 5}
    save(tmp_path, study)
    assert jobs_in(snakemake(tmp_path, "--dry-run")) == {
        *("change_control/c/split-2-a", "change_control/c/split-2-b"),
        *("change/c", "change_figure/c", "provenance", "report"),
    }
