"""Real runs on results that were copied, damaged, added to, or made for other settings."""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest
from support.studies import (
    REPOSITORY,
    change,
    jobs_in,
    pending,
    planted_text,
    results_of,
    save,
    snakemake,
    word,
    write_study,
)

from lexprobe.spaces.space import Space

RESULTS = "results/tiny"
SGNS = {"kind": "sgns", "dim": 8, "subsample": 0}
GLOVE = {"kind": "glove", "dim": 8, "window": 5, "window_weight": "flat"}
PPMI = {"kind": "count", "dim": 8, "window": 5}
MODELS = {"sgns": SGNS, "glove": GLOVE, "ppmi": PPMI}
SPACES_ONLY = {"corpora": {"b": {"path": "b.txt"}}, "models": MODELS, "ratings": {}}
PAIRS = {"pairs": {"path": "pairs.csv", "kind": "similarity"}}


def write_pairs(folder, period=7):
    pairs = "".join(f"{word(n)},{word(n + 1)},{n % period}\n" for n in range(60))
    (folder / "pairs.csv").write_text(f"word1,word2,score\n{pairs}")


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    write_study(folder, **SPACES_ONLY)
    write_pairs(folder)
    snakemake(folder, "--cores=2")
    return folder


@pytest.fixture
def folder(finished, tmp_path):
    """A copy as `cp -r study/* new/` makes it: with new dates, and without .snakemake/."""
    without = shutil.ignore_patterns(".snakemake")
    return shutil.copytree(finished, tmp_path / "new", ignore=without, copy_function=shutil.copy)


def run(folder, *args, name="tiny", **options):
    """The jobs that did their work, as against reusing an equal result."""
    logs = folder / "results" / name / "logs"
    jobs = jobs_in(snakemake(folder, "--cores=2", *args, **options)) - {"provenance"}
    return {job for job in jobs if "Reused" not in (logs / f"{job}.log").read_text()}


def spaces(folder, name="tiny"):
    return results_of(folder / "results" / name, "spaces", "tokens")


def names_in(folder):
    return {path.name for path in folder.iterdir()}


def set_aside(folder):
    homes = folder / RESULTS / "set-aside", folder / RESULTS / "work/set-aside"
    return {f.name: f.read_bytes() for home in homes for f in home.rglob("*") if f.is_file()}


def test_a_copy_reruns_nothing_until_it_is_changed(folder):
    assert not pending(folder)
    change(folder, "models.sgns.dim", 4)
    output = snakemake(folder, "--dry-run")
    assert jobs_in(output) == {"train/b/sgns", "provenance"}
    assert "train/b/sgns runs again: its settings changed." in output
    (folder / "b.txt").write_text(planted_text(3))
    assert pending(folder) >= {"tokenise/b/0", "train/b/glove", "derive/b/ppmi"}


def test_what_is_asked_for_runs_again_with_all_that_follows(folder):
    assert run(folder, "--forcerun=count") == {"count/b/window-5-flat/0"}
    assert run(folder, "--force", f"{RESULTS}/spaces/b/sgns") == {"train/b/sgns"}
    assert pending(folder, "--forcerun=train_base") >= {"derive/b/ppmi", "provenance"}


def test_a_linked_scratch_folder_keeps_all_that_is_the_users(folder, tmp_path):
    scratch, work = tmp_path / "scratch", folder / RESULTS / "work"
    work.rename(scratch)
    work.symlink_to(scratch)
    own = [scratch / name for name in ("data/texts/b.txt", "counts/b/notes", "shards/x/0/ids")]
    for file in own:
        file.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(folder / "b.txt", file)
    (folder / RESULTS / "spaces/b/sgns/notes.txt").write_text("mine")
    (old_base,) = scratch.glob("bases/b/*")
    (old_base / "plot.png").write_text("mine too")

    left, others = (scratch / top / ".partial-00000000-anynode_" for top in ("counts", "data"))
    for partial in (left, others):
        partial.mkdir()
        (partial / ".owner").touch()

    change(folder, "corpora.b.path", str(own[0]))
    change(folder, "models", {"sgns": SGNS | {"dim": 4}, "ppmi": PPMI | {"dim": 4}})
    run(folder)
    assert {file.read_bytes() for file in own} == {(folder / "b.txt").read_bytes()}
    assert set_aside(folder) == {"notes.txt": b"mine", "plot.png": b"mine too"}
    assert [path.exists() for path in (old_base, left, others)] == [False, False, True]


def test_results_without_receipts_are_moved_aside_unless_they_come_out_the_same(folder):
    before = (folder / RESULTS / "spaces/b/sgns/vectors.npy").read_bytes()
    shutil.rmtree(folder / RESULTS / ".receipts")
    (tables := folder / RESULTS / "tables").mkdir()
    for name in ("benchmarks.csv", "mine.csv"):
        (tables / name).touch()
    change(folder, "models.sgns.seed", 2)
    run(folder)
    (old,) = folder.glob(f"{RESULTS}/set-aside/*/spaces/b/*")
    assert Space.load(old).meta["model"]["seed"] == 1
    differing = {*names_in(old), "study.json", "run.json", "benchmarks.csv"}
    assert (set_aside(folder).keys(), names_in(tables)) == (differing, {"mine.csv"})
    assert set_aside(folder)["vectors.npy"] == before


def test_another_study_of_the_same_name_is_refused(folder):
    shutil.copy(folder / "config.yaml", folder / "other.yaml")
    output = snakemake(folder, "--cores=1", "--configfile=other.yaml", status=2)
    assert f"{RESULTS} holds the results of config.yaml" in output
    assert not pending(folder, "--configfile", "config.yaml", "other.yaml")
    (folder / "config.yaml").unlink()
    assert not pending(folder, "--configfile=other.yaml")


def test_a_second_study_reuses_equal_spaces_under_any_names(folder):
    shutil.rmtree(folder / RESULTS / "work")
    models = {"one": PPMI, "two": SGNS, "three": SGNS | {"seed": 2}}
    write_study(folder, name="next", corpora={"c": {"path": "b.txt"}}, models=models, ratings={})
    assert run(folder, name="next") == {"train/c/three"}
    first, second = spaces(folder), spaces(folder, "next")
    assert second["spaces/c/one/vectors.npy"] == first["spaces/b/ppmi/vectors.npy"]
    assert second["spaces/c/two/vectors.npy"] == first["spaces/b/sgns/vectors.npy"]
    assert second["spaces/c/three/vectors.npy"] != first["spaces/b/sgns/vectors.npy"]
    assert not pending(folder)


def test_a_damaged_space_is_not_reused(folder):
    vectors = folder / RESULTS / "spaces/b/sgns/vectors.npy"
    vectors.write_bytes(bytes(vectors.stat().st_size))
    write_study(folder, **SPACES_ONLY | {"name": "next", "models": {"sgns": SGNS}})
    assert run(folder, name="next") == {"train/b/sgns"}


def test_new_names_measures_and_exponents_train_nothing(folder):
    before = spaces(folder)
    models = {
        "sgns": GLOVE,
        "skipgram": SGNS,
        "far": SGNS | {"similarity": "euclidean"},
        "ppmi": PPMI,
        "steep": PPMI | {"exponent": 1},
    }
    change(folder, "models", models)
    assert run(folder) == {"derive/b/far", "derive/b/steep"}
    after = spaces(folder)
    assert after["spaces/b/skipgram/vectors.npy"] == before["spaces/b/sgns/vectors.npy"]
    assert after["spaces/b/sgns/vectors.npy"] == before["spaces/b/glove/vectors.npy"]
    assert names_in(folder / RESULTS / "spaces/b") == models.keys()


def test_a_model_that_is_left_out_keeps_its_space_and_work_until_the_space_is_deleted(folder):
    change(folder, "models", {"sgns": SGNS})
    assert "stay until you delete them: spaces/b/glove, spaces/b/ppmi" in snakemake(folder, "-c1")
    change(folder, "models", MODELS | {"small": GLOVE | {"dim": 4}})
    assert run(folder) == {"train/b/small"}

    change(folder, "models", {"sgns": SGNS})
    for model in ("glove", "ppmi", "small"):
        shutil.rmtree(folder / RESULTS / "spaces/b" / model)
    run(folder)
    assert names_in(folder / RESULTS / "work") == {"shards"}


def test_deleted_work_comes_back_for_the_job_that_needs_it_alone(folder):
    shutil.rmtree(folder / RESULTS / "work")
    change(folder, "models.small", GLOVE | {"dim": 4})
    assert pending(folder) == {"count/b/window-5-flat/0", "train/b/small", "provenance"}


def test_an_upgrade_reruns_the_jobs_of_that_library_but_equal_tokens_train_nothing(
    folder, tmp_path
):
    (upgrade := tmp_path / "site" / "simplemma-99.dist-info").mkdir(parents=True)
    (upgrade / "METADATA").write_text("Name: simplemma\nVersion: 99\n")
    env = {"PYTHONPATH": f"{upgrade.parent}{os.pathsep}{REPOSITORY / 'src'}"}
    assert pending(folder, env=env) >= {"merge/b", "train/b/sgns"}
    assert run(folder, env=env) == {"tokenise/b/0", "merge/b"}
    assert not pending(folder, env=env)


def test_other_bytes_from_the_same_job_are_followed_by_all_that_reads_them(folder, tmp_path):
    """As when a space is trained again on another type of CPU."""
    (tmp_path / "sitecustomize.py").write_text(
        "import sys\n"
        "if sys.argv[0].endswith('train.py'):\n"
        "    from lexprobe.spaces import matrices\n"
        "    save = matrices.save_array\n"
        "    matrices.save_array = lambda file, array: save(file, array * 2)\n"
    )
    env = {"PYTHONPATH": f"{tmp_path}{os.pathsep}{REPOSITORY / 'src'}"}
    before = spaces(folder)["spaces/b/ppmi/vectors.npy"]
    assert "derive/b/ppmi" in run(folder, "--forcerun=train_base", env=env)
    assert spaces(folder)["spaces/b/ppmi/vectors.npy"] != before
    assert not pending(folder)


def test_the_same_text_in_another_place_trains_nothing(folder):
    (folder / "b.txt").rename(folder / "moved.txt")
    corpora = {"c": {"path": str(folder / "moved.txt")}}
    write_study(folder, name="next", corpora=corpora, models={"m": GLOVE}, ratings={})
    assert run(folder, name="next") == {"tokenise/c/0", "merge/c"}


def test_a_failed_training_loses_neither_the_old_space_nor_a_file_saved_meanwhile(
    finished, folder, tmp_path
):
    (tmp_path / "sitecustomize.py").write_text(
        "import sys\n"
        "if sys.argv[0].endswith('merge.py'):\n"
        f"    open('{RESULTS}/spaces/b/sgns/notes.txt', 'w').write('mine')\n"
    )
    env = {"PYTHONPATH": f"{tmp_path}{os.pathsep}{REPOSITORY / 'src'}"}
    change(folder, "models.sgns.dim", 500)
    snakemake(folder, "--cores=1", "--forcerun=merge", status=2, env=env)
    assert set_aside(folder) == {"notes.txt": b"mine"}
    change(folder, "models.sgns.dim", 8)
    assert not run(folder)
    assert spaces(folder) == spaces(finished)
    assert not list(folder.rglob("*.spare"))


def test_snakemakes_own_options_lose_and_serve_nothing(folder):
    change(folder, "models.sgns.dim", 4)
    assert "--touch has no effect" in snakemake(folder, "--cores=1", "--touch", status=2)
    assert "out of date" in snakemake(folder, "--report", "packed.zip", status=2)
    (folder / RESULTS / "spaces/b/sgns/notes.txt").write_text("mine")
    snakemake(folder, "--cores=1", "--delete-all-output")
    assert not names_in(folder / RESULTS / "spaces/b")
    assert set_aside(folder) == {"notes.txt": b"mine"}


def test_a_space_that_the_study_reads_or_that_is_write_protected_stays(finished, folder):
    change(folder, "vectors", {"old": {"path": f"{RESULTS}/spaces/b/sgns", "words": "all"}})
    change(folder, "models.sgns.dim", 4)
    assert "which this run would replace" in snakemake(folder, "--cores=1", status=2)
    change(folder, "vectors", {})
    change(folder, "models", {"renamed": SGNS})
    (folder / RESULTS / "spaces/b/sgns").chmod(0o555)
    assert not run(folder)
    assert spaces(folder).items() >= spaces(finished).items()


def test_two_studies_cannot_share_a_linked_folder(folder, tmp_path):
    (folder / RESULTS / "work").rename(tmp_path / "scratch")
    (folder / RESULTS / "work").symlink_to(tmp_path / "scratch")
    run(folder, "--forcerun=provenance")
    other = shutil.copytree(folder, tmp_path / "other", symlinks=True)
    change(other, "corpora.b.min_count", 9)
    assert "a folder of its own" in snakemake(other, "--cores=1", status=2)
    shutil.rmtree(other / "results")
    (other / "results").symlink_to(folder / "results")
    assert "holds the results of ../new/config.yaml" in snakemake(other, "--cores=1", status=2)


def test_damage_is_named_and_mended(finished, folder):
    (columns,) = folder.glob(f"{RESULTS}/work/counts/b/*/columns.int32")
    counts, vectors = columns.read_bytes(), folder / RESULTS / "spaces/b/sgns/vectors.npy"
    columns.write_bytes(counts[:100])
    vectors.write_bytes(vectors.read_bytes()[:128].ljust(vectors.stat().st_size, b"\0"))
    output = snakemake(folder, "--cores=2")
    assert jobs_in(output) == {"count/b/window-5-flat/0", "train/b/sgns", "provenance"}
    assert f"{RESULTS}/spaces/b/sgns is not as it was written" in output
    assert (spaces(folder), columns.read_bytes()) == (spaces(finished), counts)


def test_mending_one_step_hides_no_change_after_it(folder):
    (columns,) = folder.glob(f"{RESULTS}/work/counts/b/*/columns.int32")
    columns.write_bytes(b"")
    change(folder, "analysis.bootstrap", 60)
    assert pending(folder) == {"count/b/window-5-flat/0", "provenance"}


def test_a_corpus_that_is_edited_during_a_run_is_not_recorded_as_it_was(folder, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import sys\n"
        "if sys.argv[0].endswith('tokenise.py'):\n"
        "    print('late words', file=open('b.txt', 'a'), flush=True)\n"
    )
    (folder / "b.txt").write_text(planted_text(3))
    env = {"PYTHONPATH": f"{tmp_path}{os.pathsep}{REPOSITORY / 'src'}"}
    output = snakemake(folder, "--cores=1", status=2, env=env)
    assert "Error: b.txt was changed during the run." in output
    assert "tokenise/b/0" in pending(folder)


def test_a_job_refuses_inputs_that_were_made_for_another_study(folder):
    """As on a cluster's node, which reads the study again."""
    change(folder, "corpora.b.min_count", 9)
    only = "--allowed-rules=train", "--", f"{RESULTS}/spaces/b/sgns"
    assert "changed during the run" in snakemake(folder, "--cores=1", *only, status=2)


def test_the_results_of_a_removed_benchmark_go_and_an_old_report_is_not_offered(folder):
    before = results_of(folder, RESULTS).keys()
    change(folder, "benchmarks", PAIRS)
    assert f"Results: {RESULTS}/report.html" in snakemake(folder, "--cores=2")
    write_pairs(folder, period=5)
    assert "from an earlier run" in snakemake(folder, "-c1", f"{RESULTS}/items/pairs.json")

    (folder / RESULTS / "tables/benchmarks.csv").write_text("my edit")
    change(folder, "benchmarks", {})
    assert f"Results: {RESULTS}\n" in snakemake(folder, "--cores=2")
    assert {name for name in results_of(folder, RESULTS) if "set-aside" not in name} == before
    assert set_aside(folder) == {"benchmarks.csv": b"my edit"}


class History:
    """A study that a user edits, copies, damages and kills at random."""

    def __init__(self, tmp_path, seed):
        self.random, self.home, self.folder = random.Random(seed), tmp_path, tmp_path / "0"
        self.study = write_study(
            self.folder,
            corpora={"b": {"path": "b.txt"}},
            models={"sgns": dict(SGNS), "ppmi": dict(PPMI)},
            learners={"ridge": {"kind": "ridge"}},
            benchmarks=PAIRS,
            analysis={"bootstrap": 50, "permutations": 0, "controls": False, "clusters": 2},
        )
        write_pairs(self.folder)

    @property
    def results(self):
        return self.folder / "results" / self.study["name"]

    def edit_setting(self):
        model = self.random.choice(list(self.study["models"].values()))
        model["dim"] = self.random.choice([dim for dim in (4, 6, 8) if dim != model["dim"]])

    def edit_corpus(self):
        text, before = self.folder / "b.txt", (self.folder / "b.txt").stat()
        text.write_text(planted_text(self.random.randrange(3, 1000)))
        os.utime(text, ns=(before.st_atime_ns, before.st_mtime_ns))

    def rename_models(self):
        models = list(self.study["models"].values())
        names = self.random.sample(["sgns", "ppmi", "x", "y", "z"], len(models))
        self.study["models"] = dict(zip(names, models, strict=True))

    def toggle_model(self):
        if len(self.study["models"]) > 2:
            self.study["models"].popitem()
        else:
            extra = self.random.choice([GLOVE, SGNS | {"similarity": "euclidean"}])
            self.study["models"]["extra"] = dict(extra)

    def toggle_tasks(self):
        ratings = {self.random.choice(["topics", "other"]): {"path": "ratings.csv"}}
        self.study["ratings"] = {} if self.study["ratings"] else ratings
        self.study["benchmarks"] = self.random.choice([PAIRS, {}])

    def rename_study(self):
        self.study["name"] += "2"

    def copy(self):
        target = self.home / str(int(self.folder.name) + 1)
        target.mkdir()
        files = self.random.choice([[f"{self.folder}/."], sorted(self.folder.glob("[!.]*"))])
        subprocess.run(["cp", self.random.choice(["-a", "-r"]), *files, target], check=True)
        self.folder = target

    def damage(self):
        parts = [self.results / part for part in ("spaces", "tokens", "work", "tables", "items")]
        files = sorted(file for part in parts for file in part.rglob("[!.]*") if file.is_file())
        for file in self.random.sample(files, min(3, len(files))):
            size = file.stat().st_size
            file.write_bytes(self.random.choice([bytes(size), file.read_bytes()[: size // 2]]))

    def delete(self):
        part = self.random.choice(["work", "tokens", "spaces", "tables"])
        shutil.rmtree(self.results / part, ignore_errors=True)

    def kill(self):
        save(self.folder, self.study)
        command = [sys.executable, "-m", "lexprobe", "run", "--cores=2"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        with subprocess.Popen(command, cwd=self.folder, start_new_session=True, **pipes) as started:
            jobs = (line for line in started.stdout if line.startswith("Job "))
            for _ in range(self.random.randrange(1, 8)):
                next(jobs, None)
            time.sleep(self.random.random())
            with suppress(ProcessLookupError):
                os.killpg(started.pid, signal.SIGKILL)

    def finish(self, folder):
        save(folder, self.study)
        output = snakemake(folder, "--cores=2")
        results = folder / "results" / self.study["name"]
        found = results_of(results, ".")
        apart = ("logs/", "timings/", "work/", "tokens/", ".receipts/", "set-aside/")
        unused = names_in(results / "spaces/b") - self.study["models"].keys()
        assert "Nothing to be done" in output or all(f"spaces/b/{n}" in output for n in unused)
        apart += tuple(f"spaces/b/{name}/" for name in unused)
        return {name: content for name, content in found.items() if not name.startswith(apart)}

    def clean_run(self):
        clean = self.home / "clean"
        shutil.rmtree(clean, ignore_errors=True)
        shutil.copytree(self.folder, clean, ignore=shutil.ignore_patterns("results", ".snakemake"))
        return self.finish(clean)


@pytest.mark.slow
@pytest.mark.parametrize("seed", json.loads(os.environ.get("LEXPROBE_TEST_SEEDS", "[0]")))
def test_after_random_edits_copies_and_kills_the_results_are_those_of_a_clean_run(tmp_path, seed):
    history = History(tmp_path, seed)
    history.finish(history.folder)
    edits = ["edit_setting", "edit_corpus", "rename_models", "toggle_model", "toggle_tasks"]
    edits = history.random.sample([*edits, "rename_study"], 6)
    mishaps = history.random.sample(["copy", "kill"] * 4 + ["damage", "delete"] * 2, 12)
    for n, edit in enumerate(edits):
        steps = [mishaps[2 * n], edit, mishaps[2 * n + 1]]
        for step in steps:
            getattr(history, step)()
        found, expected = history.finish(history.folder), history.clean_run()
        assert found.keys() == expected.keys(), steps
        assert [name for name in found if found[name] != expected[name]] == [], steps
        assert not pending(history.folder), steps
