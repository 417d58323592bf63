"""The jobs of rules/sentences.smk."""

from lexprobe.workflow.jobs.base import Jobs


class SentenceJobs(Jobs):
    pass
