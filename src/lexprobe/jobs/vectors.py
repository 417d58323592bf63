"""The spaces under a study's `vectors:` key."""

from importlib.util import find_spec
from pathlib import Path

from lexprobe.data import catalogue
from lexprobe.jobs.corpus import parser_digest
from lexprobe.jobs.images import ImageJobs
from lexprobe.jobs.job import LARGE, SOME_THREADS, Job, Jobs, Plan
from lexprobe.jobs.paths import expand
from lexprobe.jobs.reads import blaming
from lexprobe.runtime.hub import HubModel
from lexprobe.runtime.progress import log
from lexprobe.spaces.files.array_words import word_lists_of
from lexprobe.study.resources import Request, with_encoder
from lexprobe.study.vectors import PRETRAINED, VectorsSettings, outside_grid


class VectorJobs(Jobs):
    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.space = self.paths.space.replace("{corpus}", PRETRAINED)
        self._images = plan.part(ImageJobs)
        self._spaces = self.study.pretrained_spaces()
        for name, vectors in self.study.vectors.items():
            with blaming(f"vectors.{name}"):
                self._files(vectors)

    def targets(self) -> list[str]:
        return [*map(self.paths.space_named, self._spaces)]

    def prepare(self, *, on_cluster: bool) -> None:
        if apart := outside_grid(self.study):
            log.info(
                "Not scored beside the other spaces, which would lose the words that these lack: "
                "%s. `grounding:` compares them on their own words; `grid: true` takes one in.",
                ", ".join(apart),
            )
        for vectors in self._spaces.values():
            if vectors.encoder and on_cluster and find_spec("huggingface_hub"):
                HubModel.for_text(vectors).fetch()

    def import_vectors(self, model: str) -> Job:
        settings = self._spaces[f"{PRETRAINED}/{model}"].model_copy(update={"grid": None})
        ratings = self.plan.ratings if settings.needs_ratings() else []
        benchmarks = self.study.benchmarks if settings.needs_ratings() else {}
        files = self._files(settings)
        is_whole = not ratings and not settings.norms
        whole_files_mb = 2 * sum(file.stat().st_size for file in files) >> 20 if is_whole else 0
        parts = [self.paths.space_named(part) for part in settings.parts()]
        return Job(
            {
                "ratings": expand([self.paths.ratings], ratings=ratings),
                "word_lists": expand([self.paths.benchmark_words], benchmark=benchmarks),
                "parts": self._images.shards(model) if settings.images else parts,
                "store": self.paths.store(settings.corpus),
            },
            {"settings": settings},
            (lambda: with_encoder(LARGE, HubModel.for_text(settings).n_parameters()))
            if settings.encoder
            else Request(LARGE.mem_mb + whole_files_mb, LARGE.minutes),
            self.threads(SOME_THREADS if settings.encoder else 1),
            settings.environment(),
            loads=[settings.locate()],
            reads=files,
            depends=[parser_digest(settings.spacy, self.plan)] if settings.spacy else [],
            is_costly=True,
        )

    def _files(self, settings: VectorsSettings) -> list[Path]:
        """Declares what the entry reads itself. `ImageJobs` reads the images."""
        if settings.norms and settings.norms.dataset:
            catalogue.entry(settings.norms.dataset, "ratings")
            return self.reads.dataset(settings.norms.dataset)
        word_lists = word_lists_of(settings.path) if settings.path else []
        return self.reads.own([*settings.files(), *word_lists])
