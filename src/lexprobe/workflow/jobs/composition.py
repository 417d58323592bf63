"""The jobs of rules/composition.smk."""

from lexprobe.workflow.jobs.base import Common, Jobs
from lexprobe.workflow.jobs.models import ModelJobs


class CompositionJobs(Jobs):
    def __init__(self, common: Common, models: ModelJobs) -> None:
        super().__init__(common)
        self._models = models
