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
from support.studies import REPOSITORY, jobs_in, results_of, scores_of, snakemake, word, write_study

pytestmark = pytest.mark.slow

RESULTS = "spaces", "predictions", "tables", "figures"
PROFILE = f"--profile={REPOSITORY}/profiles/slurm", "--slurm-init-seconds-before-status-checks=2"

# Notes each request, and submits a job that fails in place of the first.
FAILS_ONCE = """#!/bin/sh
case "$*" in *--target-jobs*) ;; *) exec {sbatch} "$@" ;; esac
echo "$*" >> requests.txt
[ "$(wc -l < requests.txt)" -gt 1 ] || exec {sbatch} --parsable "$2" "$3" --wrap=false
exec {sbatch} "$@"
"""


def require(condition, reason):
    if not condition:
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)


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


def test_slurm_gives_the_same_bytes(local, tmp_path):
    require(shutil.which("slurmctld") and os.geteuid() == 0, "needs root, SLURM and munge")
    folder = tmp_path / "my study [1]"
    write_study(folder)
    with slurm.cluster(tmp_path / "slurm") as env:
        snakemake(folder, *PROFILE, "--retries=0", env=env)
        assert not jobs_in(snakemake(folder, *PROFILE, "--dry-run", env=env))
    results = folder / "results" / "tiny"
    assert results_of(results, *RESULTS) == results_of(local, *RESULTS)
    assert not jobs_in(snakemake(folder, "--dry-run"))

    submitted = (tmp_path / "slurm" / "jobs.txt").read_text().splitlines()
    logs = list(results.rglob("*.log"))
    assert all("JobState=COMPLETED" in job for job in submitted)
    assert 6 < len(submitted) <= len(logs) - 15  # the short jobs went in groups
    assert max(int(re.search(r"ProcCnt=(\d+)", job)[1]) for job in submitted) == slurm.CPUS


def test_a_slurm_job_keeps_to_its_cpus_and_a_retry_gets_more_memory(tmp_path):
    require(shutil.which("slurmctld") and os.geteuid() == 0, "needs root, SLURM and munge")
    write_study(tmp_path)
    results = tmp_path / "results" / "tiny"
    # Given on the command line, so it has to reach the node.
    moved = '--config=corpora={"a": {"path": "moved.txt"}}'
    shutil.copy(tmp_path / "b.txt", tmp_path / "moved.txt")
    with slurm.cluster(tmp_path / "slurm") as env:
        sbatch = tmp_path / "slurm" / "bin" / "sbatch"
        sbatch.write_text(FAILS_ONCE.format(sbatch=shutil.which("sbatch")))
        sbatch.chmod(0o755)
        snakemake(tmp_path, "results/tiny/work/shards/a/0", *PROFILE, "--cores=1", moved, env=env)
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
    pairs = "".join(f"{word(n)},{word(n + 1)},{n % 7}\n" for n in range(60))
    (tmp_path / "pairs.csv").write_text(pairs)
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
