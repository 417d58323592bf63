"""The jobs of rules/sweeps.smk."""

from lexprobe.workflow.jobs.base import Jobs


class SweepJobs(Jobs):
    pass
