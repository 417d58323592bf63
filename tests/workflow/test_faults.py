"""Runs that are cut short, and downloads that have yet to happen."""

import os
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter

import pytest
from support.faults import STRIKER
from support.studies import REPOSITORY, results_of, snakemake, word, write_study

from lexprobe.data import catalogue
from lexprobe.runtime.locks import HOST
from lexprobe.study.study import load_study
from lexprobe.workflow.inputs import Inputs
from lexprobe.workflow.run_lock import RunLock

RESULTS = "results/tiny"
SGNS = {"kind": "sgns", "dim": 8, "subsample": 0}
COUNT = {"kind": "count", "dim": 8, "window": 5}
SMALL = {"corpora": {"b": {"path": "b.txt"}}, "models": {"m": SGNS}, "ratings": {}}
WHOLE = {
    "models": {"m": SGNS, "ppmi": COUNT | {"sweep": {"exponent": [0, 1]}}},
    "learners": {"ridge": {"kind": "ridge"}},
    "benchmarks": {"pairs": {"path": "pairs.csv", "kind": "similarity"}},
    "predict": {"p": {"space": "a/m"}},
    "change": {"c": {"corpora": ["a", "b"], "model": "ppmi~exponent=1", "splits": 2}},
}


class Trial:
    """A study that has run once undisturbed, and is set up to run again under blows."""

    def __init__(self, tmp_path, study):
        self.folder, self.notes = tmp_path / "study", tmp_path / "notes"
        write_study(self.folder, **study)
        pairs = "".join(f"{word(n)},{word(n + 1)},{n % 7}\n" for n in range(60))
        (self.folder / "pairs.csv").write_text(f"word1,word2,score\n{pairs}")
        snakemake(self.folder, "--cores=2")
        self.expected = self.results()
        for made in "results", ".snakemake":
            shutil.rmtree(self.folder / made)
        self.notes.mkdir()
        (self.notes / "sitecustomize.py").write_text(STRIKER)

    def start(self, blow):
        path = os.pathsep.join([str(self.notes), str(REPOSITORY / "src")])
        return subprocess.Popen(
            [sys.executable, "-m", "lexprobe", "run", "--cores=1"],
            cwd=self.folder,
            env=os.environ | {"PYTHONPATH": path, "BLOW": str(blow)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    def struck(self):
        return [file.read_text() for file in self.notes.glob("struck-*")]

    def results(self):
        found = results_of(self.folder, RESULTS)
        timed = f"{RESULTS}/logs/", f"{RESULTS}/benchmarks/"
        return {name: content for name, content in found.items() if not name.startswith(timed)}

    def check_same_as_undisturbed(self):
        found = self.results()
        assert found.keys() == self.expected.keys()
        assert [name for name in found if found[name] != self.expected[name]] == []
        hidden = {path.name for path in (self.folder / RESULTS).rglob(".*")}
        assert hidden == {".snakemake_timestamp"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("blow", "study"),
    [(int(signal.SIGKILL), WHOLE), (int(signal.SIGINT), SMALL), ("limit 400", SMALL)],
    ids=["kill", "ctrl-c", "full disk"],
)
def test_after_a_blow_in_each_rule_the_same_command_goes_on_to_the_same_bytes(
    tmp_path, blow, study
):
    trial, outputs = Trial(tmp_path, study), []
    while True:
        with trial.start(blow) as run:
            outputs.append(run.communicate()[0])
        if run.returncode == 0:
            break
        assert len(trial.struck()) == len(outputs), outputs[-1]
        if "limit" in str(blow):
            assert run.returncode == 2
            assert "There is no room to write in" in outputs[-1]
            assert "Traceback" not in outputs[-1]
    trial.check_same_as_undisturbed()

    starts = Counter((trial.notes / "ledger").read_text().split())
    assert {job.partition("/")[0] for job in starts} == {
        job.partition("/")[0] for job in trial.struck()
    }
    assert starts == Counter(set(starts)) + Counter(trial.struck())  # nothing else ran twice
    if "limit" not in str(blow):
        assert "Resuming after epoch 1 of" in "".join(outputs)


@pytest.mark.slow
def test_a_second_run_is_refused_and_jobs_end_with_their_run(tmp_path):
    trial = Trial(tmp_path, SMALL)
    with trial.start(0) as first:  # the signal 0 does nothing, and the job then hangs
        try:
            while not trial.struck():
                assert first.poll() is None
                time.sleep(0.05)
            refusal = "Another run is making results/tiny"
            assert refusal in snakemake(trial.folder, "--cores=1", status=1)
            snakemake(trial.folder, "--unlock")  # as the end of another study's run does
            assert refusal in snakemake(trial.folder, "--cores=1", status=2)
        finally:
            first.kill()
        first.communicate(timeout=30)  # the job holds the pipe open for as long as it lives
    snakemake(trial.folder, "--cores=1")
    trial.check_same_as_undisturbed()


@pytest.mark.parametrize(("jobs_were", "stays"), [(HOST, False), ("cluster", True)])
def test_only_the_locks_of_a_dead_local_run_of_this_study_are_cleared(
    tmp_path, monkeypatch, jobs_were, stays
):
    monkeypatch.chdir(tmp_path)
    (locks := tmp_path / ".snakemake/locks").mkdir(parents=True)
    (locks / "0.output.lock").write_text(f"{RESULTS}/report.html\n")
    (locks / "1.output.lock").write_text(f"{RESULTS}2/report.html\n")
    (tmp_path / "run").write_text(jobs_were)
    RunLock(tmp_path / "run", RESULTS).clear_stale()
    assert [(locks / f"{n}.output.lock").exists() for n in (0, 1)] == [stays, True]


def test_a_download_does_not_change_the_plan(tmp_path, monkeypatch, real_data):
    published = real_data("binder2016/WordSet1_Ratings.xlsx")
    monkeypatch.delenv("LEXPROBE_DATA")
    for variable in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(variable, str(tmp_path))
    study = load_study({"vectors": {"v": {"encoder": "e"}}})
    before = Inputs(study, tmp_path)
    assert before.downloads == ["binder"]
    expected = before.checksums()

    (place,) = catalogue.destination("binder")
    place.parent.mkdir(parents=True)
    shutil.copyfile(published, place)
    after = Inputs(study, tmp_path)
    assert (after.downloads, after.checksums()) == ([], expected)

    monkeypatch.setenv("LEXPROBE_DATA", str(published.parents[1]))
    assert Inputs(study, tmp_path).content([published]) == before.content([place])
