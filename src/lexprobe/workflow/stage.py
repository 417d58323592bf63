"""A job of the graph in the form that a rule's directives take."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

from snakemake.io import ancient  # type: ignore[import-untyped]

from lexprobe.jobs.job import SMALL, Job
from lexprobe.jobs.paths import Layout
from lexprobe.runtime.errors import exit_on_user_error
from lexprobe.runtime.progress import log
from lexprobe.study.resources import Request
from lexprobe.workflow.graph import Graph, Node, job_name
from lexprobe.workflow.receipts import WORK
from lexprobe.workflow.reuse import offers_for


class Stage:
    """One rule. `describe` is the method of `Jobs` that gives its job for some wildcards.

    `force` makes Snakemake run the job of some files. It is None on a cluster's node, which runs
    the job that it was given.
    """

    def __init__(
        self,
        describe: Callable[..., Job],
        paths: Layout,
        graph: Callable[[], Graph],
        force: Callable[[list[str]], None] | None,
    ) -> None:
        stem = job_name(describe)
        self.message = stem.replace("{", "{wildcards.")
        self.log = f"{paths.logs}/{stem}.log"
        self.benchmark = f"{paths.benchmarks}/{stem}.tsv"
        self.describe, self._graph, self._force, self._root = describe, graph, force, paths.root
        self._needed = cache(self._decide)

    def inputs(self, wildcards: Any) -> dict[str, Any]:
        """Those of a settled job are `ancient`, because dates do not count."""
        with exit_on_user_error():
            needed = self._needed(node := self._node(wildcards))
        mark = ancient if self._is_settled(node) else str
        return {
            role: [mark(file) for file in files if self._graph().within(file) in needed]
            for role, files in node.job.listed().items()
        }

    def job(self, wildcards: Any) -> str:
        """The script's standard input: a line with its ticket, and one with its settings."""
        with exit_on_user_error():
            node = self._node(wildcards)
            ticket = node.ticket(self._needed(node))
            return f"{json.dumps(ticket._asdict())}\n{node.job.settings_json()}"

    def threads(self, wildcards: Any) -> int:
        return self._job(wildcards).threads

    def env(self, wildcards: Any) -> str:
        return f"../envs/{self._job(wildcards).env}.yaml"

    @property
    def resources(self) -> dict[str, Callable[..., int]]:
        """Memory and time, doubled at each retry."""
        return {
            "mem_mb": lambda wildcards, attempt: self._request(wildcards, attempt).mem_mb,
            "runtime": lambda wildcards, attempt: self._request(wildcards, attempt).minutes,
        }

    def _decide(self, node: Node) -> set[str]:
        """Have the job run if it must, and give the inputs that Snakemake is to provide."""
        if self._force and node.present and node.must_run:
            self._force([f"{self._root}/{output}" for output in node.outputs])
            if node.cause:
                log.info("%s runs again: %s.", node.name, node.cause)
        if self._is_copied(node):
            return {file for file in node.inputs if not file.startswith(WORK)}
        if self._is_settled(node):
            # Snakemake would run it again after any job before it, or else skip all that follows.
            return {file for file in node.inputs if self._graph().maker(file).is_settled}
        return {*node.inputs}

    def _is_settled(self, node: Node) -> bool:
        return self._force is not None and node.is_settled

    def _is_copied(self, node: Node) -> bool:
        if self._force:
            return node.offers.has_twin
        return offers_for(self._graph().results, node.outputs[0]).has_twin

    def _request(self, wildcards: Any, attempt: int) -> Request:
        request = SMALL if self._is_copied(self._node(wildcards)) else self._job(wildcards).request
        return (request() if callable(request) else request).at_attempt(attempt)

    def _node(self, wildcards: Any) -> Node:
        return self._graph().node(self.describe.__name__, dict(wildcards.items()))

    def _job(self, wildcards: Any) -> Job:
        with exit_on_user_error():
            return self._node(wildcards).job
