"""The same study on a cluster, in conda environments, and from an installed package."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from support import slurm
from support.environments import pinned
from support.parsed_phrases import parsed_text
from support.required import require
from support.studies import REPOSITORY, jobs_in, results_of, scores_of, snakemake, word, write_study

pytestmark = pytest.mark.slow

RESULTS = "spaces", "predictions", "phrases", "composed", "change", "tables", "figures"

# Notes each request, and submits a job that fails in place of the first.
FAILS_ONCE = """
case "$*" in *--target-jobs*) ;; *) exec {real} "$@" ;; esac
echo "$*" >> requests.txt
[ "$(wc -l < requests.txt)" -gt 1 ] || exec {real} --parsable "$2" "$3" --wrap=false
exec {real} "$@"
"""


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, (done.stdout + done.stderr)[-6000:]
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    folder = tmp_path_factory.mktemp("local")
    write_study(folder)
    snakemake(folder, "--cores", "1")
    return folder / "results" / "tiny"


def write_study_of_many_subjects(folder):
    """Ratings, benchmarks, composition and change, in as few jobs as they can have."""
    corpora = {"a": {"path": "it's [a] {text}.conllu"}, "b": {"path": "b.conllu"}}
    write_study(
        folder,
        corpora=corpora,
        models={"ppmi": {"kind": "count", "dim": 8}},
        learners={"ridge": {"kind": "ridge"}},
        benchmarks={"pairs": {"path": "pairs.csv"}, "phrases": {"kind": "held_out", "corpus": "a"}},
        composition={"function": {"kind": "lexical_function"}},
        change={"eras": {"corpora": ["a", "b"], "model": "ppmi", "splits": 2, "unit": "sentence"}},
    )
    earlier = parsed_text(2000)
    (folder / corpora["a"]["path"]).write_text(earlier)
    (folder / corpora["b"]["path"]).write_text(parsed_text(4000).removeprefix(earlier))
    write_pairs(folder)


def write_pairs(folder):
    pairs = "".join(f"{word(n)},{word(n + 1)},{n % 7}\n" for n in range(60))
    (folder / "pairs.csv").write_text(pairs)


def test_slurm_gives_the_same_bytes(tmp_path):
    slurm.check_available()
    here, there = tmp_path / "local", tmp_path / "my study [1]"
    for folder in (here, there):
        write_study_of_many_subjects(folder)
    jobs = jobs_in(snakemake(here, "--cores=2"))
    rules = {job.split("/")[0] for job in jobs}
    assert {"analyse", "score_benchmarks", "compose", "change_control", "change"} <= rules
    with slurm.cluster(tmp_path / "slurm") as env:
        snakemake(there, *slurm.PROFILE, "--retries=0", env=env)
    local, remote = (results_of(folder / "results" / "tiny", *RESULTS) for folder in (here, there))
    assert remote == local
    assert not jobs_in(snakemake(there, *slurm.PROFILE, "--dry-run"))
    assert not jobs_in(snakemake(there, "--dry-run"))

    submitted = (tmp_path / "slurm" / "jobs.txt").read_text().splitlines()
    assert ["JobState=COMPLETED" in job for job in submitted] == [True] * len(jobs)
    assert max(int(re.search(r"ProcCnt=(\d+)", job)[1]) for job in submitted) == 8


def test_a_failed_slurm_job_costs_no_other_its_output(tmp_path):
    slurm.check_available()
    write_study(tmp_path, benchmarks={name: {"path": f"{name}.csv"} for name in ("pairs", "bad")})
    write_pairs(tmp_path)
    (tmp_path / "bad.csv").write_text("<!doctype html>")
    good, bad = (f"results/tiny/items/{name}.json" for name in ("pairs", "bad"))
    with slurm.cluster(tmp_path / "slurm") as env:
        said = snakemake(tmp_path, good, bad, *slurm.PROFILE, "--retries=0", env=env, status=2)
    assert "bad.csv is a web page" in said
    assert [(tmp_path / file).exists() for file in (good, bad)] == [True, False]


def test_a_slurm_job_keeps_to_its_cpus_and_a_retry_gets_more_memory(tmp_path):
    slurm.check_available()
    write_study(tmp_path)
    results = tmp_path / "results" / "tiny"
    # Given on the command line, so it has to reach the node.
    moved = '--config=corpora={"a": {"path": "moved.txt"}}'
    shutil.copy(tmp_path / "b.txt", tmp_path / "moved.txt")
    with slurm.cluster(tmp_path / "slurm") as env:
        slurm.wrap(tmp_path / "slurm", "sbatch", FAILS_ONCE)
        snakemake(
            tmp_path, "results/tiny/work/shards/a/0", *slurm.PROFILE, "--cores=1", moved, env=env
        )
    first, second = (tmp_path / "requests.txt").read_text().splitlines()
    for request in (r"--mem (\d+)", r"-t (\d+)"):
        assert int(re.search(request, second)[1]) == 2 * int(re.search(request, first)[1])
    assert "--cpus-per-task=1 " in second
    assert '"threads": 1,' in (results / "logs" / "tokenise" / "a" / "0.log").read_text()
    assert "moved.txt" in (results / "work" / "shards" / "a" / "0" / "meta.json").read_text()


def test_conda_gives_the_same_scores(local, tmp_path):
    require(shutil.which("conda"), "needs conda")
    # This also takes a data set from the host's packages into an environment.
    ratings = {"topics": {"path": "ratings.csv"}, "sample": {"dataset": "lancaster_sample"}}
    write_study(tmp_path, ratings=ratings)
    prefix = os.environ.get("SNAKEMAKE_CONDA_PREFIX", tmp_path / "conda")
    conda = "--cores=2", "--sdm=conda", f"--conda-prefix={prefix}"
    snakemake(tmp_path, *conda, "results/tiny/ratings/sample.json")
    write_pairs(tmp_path)
    write_study(tmp_path, benchmarks={"pairs": {"path": "pairs.csv"}})
    snakemake(tmp_path, *conda)
    results = tmp_path / "results" / "tiny"
    assert scores_of(results) == pytest.approx(scores_of(local), abs=0.01)
    versions = json.loads((results / "provenance" / "run.json").read_text())["versions"]
    for library in ("python", "numba", "pandas"):
        assert versions[library] == pinned("probe")[library]


def install(venv, requirement):
    """Returns `lexprobe` in a new environment, which knows nothing of the checkout."""
    call(os.environ.get("LEXPROBE_TEST_PYTHON", sys.executable), "-m", "venv", venv)
    constraints = REPOSITORY / "constraints.txt"
    call(venv / "bin" / "pip", "install", "--quiet", "--constraint", constraints, requirement)
    return venv / "bin" / "lexprobe"


def test_a_wheel_and_a_git_url_run_the_sample_study(tmp_path):
    call(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, REPOSITORY)
    (wheel,) = tmp_path.glob("*.whl")
    lexprobe = install(tmp_path / "venv", f"{wheel}[sample]")
    env = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "LEXPROBE_DATA")}
    study = tmp_path / "study"
    call(lexprobe, "init", study, env=env)
    assert {path.name for path in study.iterdir()} == {"config.yaml", "configs", "profiles"}

    # The sample's own texts, ratings and grid, made small.
    small = {
        "corpora": {name: {"max_tokens": 400_000} for name in ("dictionary", "lemmas")},
        "models": {name: {"dim": 32} for name in ("sgns", "glove", "ppmi")},
        "analysis": {"bootstrap": 50, "cluster_runs": 2},
    }
    run = lexprobe, "run", "--cores", "2", "--config"
    run += tuple(f"{key}={json.dumps(value)}" for key, value in small.items())
    call(*run, cwd=study, env=env)
    scores = scores_of(study / "results" / "sample")
    assert len([cell for cell in scores if cell[0] == "lancaster"]) == 12
    assert (study / "results" / "sample" / "report.html").exists()

    # The same files from git, which tracks them all; then the results are up to date.
    clone = tmp_path / "clone"
    listed = call("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=REPOSITORY)
    for name in filter(lambda name: (REPOSITORY / name).is_file(), listed.split("\0")):
        (clone / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(REPOSITORY / name, clone / name)
    identity = "-c", "user.name=test", "-c", "user.email=test@example.invalid"
    for command in (["init"], ["add", "."], [*identity, "commit", "--message=Test"]):
        call("git", *command, cwd=clone)
    pip = lexprobe.with_name("pip")
    call(pip, "uninstall", "--yes", "lexprobe")
    call(pip, "install", "--quiet", f"lexprobe[sample] @ git+file://localhost{clone}")
    shutil.rmtree(clone)
    (study / "results" / "sample" / "report.html").unlink()
    assert jobs_in(call(*run, cwd=study, env=env)) == {"report"}
