"""The jobs of rules/grounding.smk."""

from lexprobe.workflow.jobs.base import Jobs


class GroundingJobs(Jobs):
    pass
