"""A `Plan`'s jobs in the form that a rule's directives take."""

from collections.abc import Callable
from functools import cache
from inspect import signature
from typing import Any

from lexprobe.runtime.errors import exit_on_user_error
from lexprobe.workflow.jobs.base import Job
from lexprobe.workflow.layout import Layout


class Stage:
    """One rule. `describe` is the method of `Jobs` that gives its job for some wildcards."""

    def __init__(self, describe: Callable[..., Job], paths: Layout) -> None:
        wildcards = [f"{{{name}}}" for name in signature(describe).parameters]
        stem = "/".join([describe.__name__, *wildcards])
        self.message = stem.replace("{", "{wildcards.")
        self.log = f"{paths.logs}/{stem}.log"
        self.benchmark = f"{paths.benchmarks}/{stem}.tsv"
        self._describe = cache(describe)

    def inputs(self, wildcards: Any) -> dict[str, Any]:
        return self._job(wildcards).inputs

    def settings(self, wildcards: Any) -> str:
        return self._job(wildcards).settings_json()

    def depends(self, wildcards: Any) -> str:
        return " ".join(self._job(wildcards).depends)

    def threads(self, wildcards: Any) -> int:
        return self._job(wildcards).threads

    def env(self, wildcards: Any) -> str:
        return f"../envs/{self._job(wildcards).env}.yaml"

    @property
    def resources(self) -> dict[str, Callable[..., int]]:
        """Memory and time, doubled at each retry."""
        return {
            "mem_mb": lambda wildcards, attempt: self._job(wildcards).request.mem_mb << attempt - 1,
            "runtime": lambda wildcards, attempt: (
                self._job(wildcards).request.minutes << attempt - 1
            ),
        }

    def _job(self, wildcards: Any) -> Job:
        with exit_on_user_error():
            return self._describe(**dict(wildcards.items()))
