"""The jobs of rules/images.smk."""

from lexprobe.workflow.jobs.base import Jobs


class ImageJobs(Jobs):
    pass
