"""A study as jobs: one part for each file in rules/."""

from collections.abc import Iterable

from lexprobe.jobs.corpus import CorpusJobs
from lexprobe.jobs.images import ImageJobs
from lexprobe.jobs.job import Common, Jobs
from lexprobe.jobs.models import ModelJobs
from lexprobe.jobs.vectors import VectorJobs
from lexprobe.tasks.benchmarks.jobs import BenchmarkJobs
from lexprobe.tasks.change.jobs import ChangeJobs
from lexprobe.tasks.grounding.jobs import GroundingJobs
from lexprobe.tasks.phrases.jobs import CompositionJobs
from lexprobe.tasks.ratings.jobs import ProbeJobs
from lexprobe.tasks.sentences.jobs import SentenceJobs
from lexprobe.tasks.sweeps.jobs import SweepJobs
from lexprobe.workflow.closing import ReportJobs


class Plan:
    """Raises a `UserError` at once for a study that cannot be run."""

    def __init__(self, common: Common) -> None:
        self.common = common
        self.corpus = CorpusJobs(common)
        self.models = ModelJobs(common, self.corpus)
        self.images = ImageJobs(common)
        self.vectors = VectorJobs(common, self.images)
        self.probe = ProbeJobs(common)
        self.benchmarks = BenchmarkJobs(common)
        self.composition = CompositionJobs(common, self.models, self.corpus)
        self.sentences = SentenceJobs(common, self.corpus, self.benchmarks)
        self.benchmarks.contribute(self.composition.outcome_files())
        self.change = ChangeJobs(common, self.models)
        self.grounding = GroundingJobs(common)
        self.sweeps = SweepJobs(common, self.benchmarks)
        self.parts: list[Jobs] = [part for part in vars(self).values() if isinstance(part, Jobs)]
        self.report = ReportJobs(common, self.parts, self.benchmarks.functions())
        self.parts.append(self.report)

    def targets(self) -> list[str]:
        return [file for part in self.parts for file in [*part.targets(), *part.reported()]]

    def constraints(self) -> dict[str, Iterable[str]]:
        """The values that each named wildcard may take."""
        spaces = [self.common.paths.parts(space) for space in self.common.study.spaces()]
        return {
            "corpus": [*(space["corpus"] for space in spaces), *self.common.study.corpora],
            "model": [space["model"] for space in spaces],
            **{key: names for part in self.parts for key, names in part.constraints().items()},
        }
