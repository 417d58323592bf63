import tomllib
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from support.environments import jobs_by_environment, needed, pinned
from support.studies import REPOSITORY

from lexprobe.jobs.digest import PACKAGES, PLUMBING, Code

JOBS = jobs_by_environment()
PROJECT = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]


def requirements(*extras):
    lists = [PROJECT["dependencies"], *map(PROJECT["optional-dependencies"].get, extras)]
    parsed = [Requirement(line) for lines in lists for line in lines]
    return {canonicalize_name(one.name): one.specifier for one in parsed}


@pytest.fixture(scope="module")
def memo(tmp_path_factory):
    return tmp_path_factory.mktemp("memo")


def test_every_script_has_an_environment_and_every_environment_a_script():
    scripts = {script for jobs in JOBS.values() for script, _ in jobs}
    assert scripts == {file.stem for file in REPOSITORY.glob("scripts/*.py")}
    assert set(JOBS) == {file.stem for file in REPOSITORY.glob("envs/*")}


@pytest.mark.parametrize("env", JOBS)
def test_an_environment_holds_what_its_rules_import_and_no_more(env, memo):
    not_imported = {"python", "pip", "spacy-model-en_core_web_lg", "spacy-model-en_core_web_sm"}
    versions = {name: v for name, v in pinned(env).items() if name not in not_imported}
    assert set(versions) == needed(JOBS[env], memo)
    allowed = requirements("gensim", "segment", "spacy", "encoders", "vision")
    assert all(version in allowed[name] for name, version in versions.items())


def test_environments_agree_on_versions():
    pins = {pin for env in JOBS for pin in pinned(env).items()}
    assert len(pins) == len(dict(pins))


def test_the_constraints_pin_every_dependency():
    lines = (REPOSITORY / "constraints.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    versions = {pin.name: str(pin.specifier).removeprefix("==") for pin in pins}
    assert all(versions[name] in span for name, span in requirements("sample", "dev").items())


def test_every_library_that_a_job_imports_is_known_by_its_version_or_is_plumbing(tmp_path):
    imported = {
        name.partition(".")[0]
        for jobs in jobs_by_environment().values()
        for script, functions in jobs
        for source in Code(tmp_path)
        .closure(REPOSITORY / f"scripts/{script}.py", functions)
        .values()
        for name in source["imports"]
    }
    installed = packages_distributions()
    deciding = (imported & installed.keys()) - PLUMBING - {"lexprobe"}
    assert deciding >= {"simplemma", "sklearn", "numba"}
    for module in deciding:
        looked_up = map(canonicalize_name, PACKAGES.get(module, [module]))
        assert set(looked_up) & set(map(canonicalize_name, installed[module])), module
