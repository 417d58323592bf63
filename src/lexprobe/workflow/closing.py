"""Provenance, and the report on everything that the other parts made."""

from collections.abc import Sequence
from importlib.metadata import version

from lexprobe.jobs.job import PER_CELL, Common, Job, Jobs


class ReportJobs(Jobs):
    """`describers` are the kinds of benchmark, which the report loads by name."""

    def __init__(self, common: Common, others: Sequence[Jobs], describers: list[str]) -> None:
        super().__init__(common)
        self._describers = describers
        self._results = [file for part in others for file in part.reported()]

    def targets(self) -> list[str]:
        paths = self.paths
        pages = [paths.report, paths.lookup] if self._results else []
        return [paths.study_json, paths.run_json, *pages]

    def provenance(self) -> Job:
        checksums = {
            bytes(file).decode(errors="backslashreplace"): digest  # a name may not be UTF-8
            for file, digest in self.inputs.checksums().items()
        }
        return Job(
            {"results": [*map(self.paths.space_named, self.common.spaces), *self._results]},
            (self.study, self.inputs.missing, checksums, version("snakemake")),
            [self.code("provenance")],
        )

    def report(self) -> Job:
        read = [*self._results, self.paths.study_json, self.paths.run_json]
        data = ("report/templates/*", "report/captions/*")
        digest = self.code("report", *self._describers, data=data)
        return Job({"results": read}, depends=[digest], request=PER_CELL)
