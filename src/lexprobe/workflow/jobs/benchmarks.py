"""The jobs of rules/benchmarks.smk."""

from lexprobe.workflow.jobs.base import Jobs


class BenchmarkJobs(Jobs):
    pass
