"""The spaces under a study's `vectors:` key."""

from importlib.util import find_spec

from lexprobe.study.resources import Request
from lexprobe.study.vectors import PRETRAINED
from lexprobe.workflow.inputs import blaming
from lexprobe.workflow.jobs.base import LARGE, SOME_THREADS, Common, Job, Jobs
from lexprobe.workflow.jobs.corpus import CorpusJobs
from lexprobe.workflow.jobs.models import ModelJobs
from lexprobe.workflow.memo import fingerprint


class VectorJobs(Jobs):
    def __init__(self, common: Common, corpus: CorpusJobs, models: ModelJobs) -> None:
        super().__init__(common)
        self._corpus, self._models = corpus, models
        for name, vectors in self.study.vectors.items():
            with blaming(f"vectors.{name}"):
                self.inputs.own(vectors.files())

    def targets(self) -> list[str]:
        return [*map(self.paths.space_named, self.common.pretrained)]

    def prepare(self, *, on_cluster: bool) -> None:
        encoders = {(v.encoder, v.revision): v for v in self.common.pretrained.values()}
        for vectors in encoders.values():
            if vectors.encoder and on_cluster and find_spec("transformers"):
                from lexprobe.spaces.encoders import load_encoder

                load_encoder(vectors)

    def import_vectors(self, model: str) -> Job:
        settings = self.common.pretrained[f"{PRETRAINED}/{model}"]
        ratings = self.common.ratings if settings.needs_ratings() else []
        benchmarks = self.study.benchmarks if settings.needs_ratings() else {}
        files = [file.expanduser() for file in settings.files()]
        whole_files_mb = 0 if ratings else 2 * sum(file.stat().st_size for file in files) >> 20
        return Job(
            {
                "ratings": [self.paths.ratings.format(ratings=name) for name in ratings],
                "word_lists": [self.paths.benchmark_words.format(benchmark=b) for b in benchmarks],
                "parts": [self.paths.space_named(part) for part in settings.parts()],
                "store": self.stores([settings.corpus] if settings.corpus else []),
            },
            settings,
            [
                self.code("import_vectors", settings.locate()),
                self.inputs.content(files),
                *map(self._identity, settings.parts()),  # in order, as in `merge`
            ],
            Request(LARGE.mem_mb + whole_files_mb, LARGE.minutes),
            self.threads(SOME_THREADS if settings.encoder else 1),
            settings.extra() or "spaces",
        )

    def _identity(self, space: str) -> str:
        corpus, model = space.split("/")
        if corpus == PRETRAINED:
            jobs = [self.import_vectors(model)]
        else:
            jobs = [*self._corpus.identity(corpus), self._models.train(corpus, model)]
        return fingerprint([(job.settings_json(), job.depends) for job in jobs])
