"""One invocation of Snakemake: its study, its shell, and what happens before and after the jobs."""

import re
import shlex
import shutil
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from lexprobe.data.catalogue import CATALOGUE
from lexprobe.runtime.errors import exit_on_user_error
from lexprobe.runtime.progress import log, show_messages
from lexprobe.runtime.scratch import sweep_below
from lexprobe.study.study import read_study
from lexprobe.workflow.digest import PACKAGE
from lexprobe.workflow.job import ERROR
from lexprobe.workflow.jobs.base import MANY_THREADS, Common, Job
from lexprobe.workflow.memo import fingerprint
from lexprobe.workflow.plan import Plan
from lexprobe.workflow.run_lock import RunLock
from lexprobe.workflow.stage import Stage

MEMO = Path(".snakemake/lexprobe")
# Hours of parsing must outlast a quick run with a smaller `max_tokens`.
_DEAR_WORK = ("parsed",)


class Session:
    """`workflow` is the Snakefile's. A bad study ends the run with status 2."""

    def __init__(self, workflow: Any) -> None:
        self._workflow = workflow
        self._scripts = Path(str(workflow.basedir), "scripts")
        self._logs_before: dict[Path, int] = {}
        self.caching = workflow.workflow_settings.cache is not None
        self._in_conda = any(
            method.name == "CONDA" for method in workflow.deployment_settings.deployment_method
        )
        limits = workflow.resource_settings
        show_messages()
        with exit_on_user_error():
            # Not Snakemake's `config`, which merges in config.yaml and reads `no` as false.
            given = workflow.config_settings
            study = read_study(given.configfiles or [self._default_file()], given.config)
            threads = min(limits.max_threads or MANY_THREADS, limits.cores or MANY_THREADS)
            self.plan = Plan(Common(study, self._scripts, MEMO, threads, self._in_conda))
        self.paths = self.plan.common.paths
        self._lock = RunLock(MEMO / "runs" / study.name, self.paths.root)
        if workflow.is_main_process:
            self._lock.clear_stale()
            self._say_what_is_missing()

    def stage(self, describe: Callable[..., Job]) -> Stage:
        return Stage(describe, self.paths)

    def constraints(self) -> dict[str, str]:
        """Wildcards match the study's own names only."""
        named = {key: any_of(names) for key, names in self.plan.constraints().items()}
        return named | dict.fromkeys(["shard", "part"], r"\d+")

    def shell_prefix(self) -> str:
        """Sets `$SCRIPTS`, and makes `python` one that can import this lexprobe.

        These paths stay out of the rules, so that moving an install reruns nothing.
        """
        if self._in_conda:
            python = f"export PYTHONNOUSERSITE=1 PYTHONPATH={shlex.quote(str(_package_alone()))}"
        else:
            python = f'python() {{ {shlex.quote(sys.executable)} "$@"; }}'
        scripts = f"export PYTHONSAFEPATH=1 SCRIPTS={shlex.quote(str(self._scripts))}"
        return f"set -euo pipefail; {scripts}; {python};".replace("{", "{{").replace("}", "}}")

    def prepare_cache(self) -> None:
        """Snakemake caches no rule that has a benchmark, so with --cache those rules go without."""
        for rule in self._workflow.rules:
            if rule.cache and rule.cache.output:
                rule._benchmark = None

    def start(self) -> None:
        """Download what the jobs need. This runs on a cluster's login node, which has a network."""
        self._logs_before = self._logs()
        with exit_on_user_error():
            self._lock.take(on_cluster=self._workflow.non_local_exec)
            sweep_below(Path(self.paths.root))
            for name in self.plan.common.inputs.downloads:
                from lexprobe.data.fetch import fetch

                fetch(name)
            for part in self.plan.parts:
                part.prepare(on_cluster=self._workflow.non_local_exec)

    def succeed(self) -> None:
        """Remove the shards and counts that no setting leads to any more. They are large."""
        self._lock.note_end()
        sweep_below(Path(self.paths.root))  # what jobs that were killed and retried left
        used = set(map(Path, self.plan.work_folders()))
        for path in set(Path(self.paths.root).glob("work/*/*/*")) - used:
            if path.parent.parent.name in _DEAR_WORK:
                continue
            if path.is_symlink() or path.is_file():
                path.unlink()
            else:
                shutil.rmtree(path, ignore_errors=True)
        self._say_what_is_missing()
        report = Path(self.paths.report)
        log.info("Results: %s", report if report.exists() else report.parent)

    def fail(self) -> None:
        """End on the user's errors, which Snakemake's own messages have pushed off the screen."""
        self._lock.note_end()
        errors = {}
        for file in dict(self._logs().items() - self._logs_before.items()):
            text = file.read_text(encoding="utf-8", errors="replace")
            if found := re.search(f"^{ERROR}.*", text, re.MULTILINE | re.DOTALL):
                errors[found[0].strip()] = file
        for message, file in sorted(errors.items()):
            log.error("\n%s\n(from %s)", message, file)
        if errors:
            raise SystemExit(2)

    def _default_file(self) -> Path:
        own = Path("config.yaml")
        return own if own.exists() else self._scripts.with_name(own.name)

    def _logs(self) -> dict[Path, int]:
        return {file: file.stat().st_mtime_ns for file in Path(self.paths.logs).rglob("*.log")}

    def _say_what_is_missing(self) -> None:
        for name, advice in self.plan.common.inputs.missing.items():
            log.warning("The optional ratings '%s' are missing, and left out. %s", name, advice)


def any_of(names: Iterable[str]) -> str:
    """A pattern that matches these names and nothing else."""
    return "|".join(map(re.escape, dict.fromkeys(names))) or "(?!)"


def _package_alone() -> Path:
    """A folder of links to lexprobe and the sample's data, without the rest of site-packages."""
    specs = (find_spec(dataset.package) for dataset in CATALOGUE.values() if dataset.package)
    data = [Path(root) for spec in specs if spec for root in spec.submodule_search_locations or []]
    packages = sorted({PACKAGE, *data})
    folder = user_cache_path("lexprobe") / "links" / fingerprint(list(map(str, packages)))
    folder.mkdir(parents=True, exist_ok=True)
    for package in packages:
        with suppress(FileExistsError):
            (folder / package.name).symlink_to(package)
    return folder
