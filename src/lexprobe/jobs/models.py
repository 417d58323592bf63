"""From token stores to trained spaces. Models share the counts and bases that they can."""

from collections.abc import Iterable, Mapping

from lexprobe.jobs.corpus import CorpusJobs
from lexprobe.jobs.job import MANY_THREADS, SMALL, Job, Jobs, Plan
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.memo import fingerprint
from lexprobe.study import resources
from lexprobe.study.models import ModelSettings
from lexprobe.study.resources import Request


class ModelJobs(Jobs):
    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.counted = self.paths.root + "/work/counts/{corpus}/{contexts}-{part}"
        self.base = self.paths.root + "/work/bases/{corpus}/{model}"
        corpus = plan.part(CorpusJobs)
        models = self.study.model_variants() if self.study.corpora else {}
        self._contexts = {c.label: c for model in models.values() if (c := model.counting())}
        # A model that is its own base is trained in its place, where the others can read it.
        self._trained_as: dict[str, str] = {}
        for name, model in models.items():
            if model == model.base():
                self._trained_as.setdefault(_label(model), name)
        self.whole = list(self._trained_as.values())
        self.derived = {n: _label(m.base()) for n, m in models.items() if n not in self.whole}
        self.bases = {label: models[name].base() for name, label in self.derived.items()}
        self._models = self.bases | models
        for space, model in plan.trained.items():
            names, contexts = self.paths.parts(space), model.contexts()
            if contexts and contexts.needs and not corpus.has(names["corpus"], contexts.needs):
                raise UserError(
                    f"models.{names['model']} needs the {contexts.needs} of each sentence, which "
                    f"the corpus '{names['corpus']}' lacks. Give that corpus `annotate: "
                    "en_core_web_sm`, or use CoNLL-U files."
                )

    def targets(self) -> list[str]:
        return [*map(self.paths.space_named, self.plan.trained)]

    def constraints(self) -> Mapping[str, Iterable[str]]:
        return {"contexts": self._contexts}

    def count(self, corpus: str, contexts: str, part: str) -> Job:
        settings = self._contexts[contexts]
        size, threads = self.size(corpus), self.threads()
        return Job(
            {"store": self.paths.store(corpus)},
            {"contexts": settings, "part": int(part), "n_parts": size.counting_jobs},
            resources.for_counting(size, settings, threads),
            threads,
            is_costly=True,
        )

    def train(self, corpus: str, model: str) -> Job:
        """`model` is a model's name, or the label of a base."""
        settings = self._models[model]
        threads = self.training_threads(settings)
        return Job(
            {"store": self.paths.store(corpus), "counts": self.counts(corpus, settings)},
            {"settings": settings},
            resources.for_training(self.size(corpus), settings, threads),
            threads,
            loads=[settings.locate()],
            is_costly=True,
        )

    def derive(self, corpus: str, model: str) -> Job:
        settings, label = self._models[model], self.derived[model]
        base = self.base.format(corpus=corpus, model=label)
        if whole := self._trained_as.get(label):
            base = self.paths.space.format(corpus=corpus, model=whole)
        return Job(
            {"base": base},
            {"settings": settings},
            Request(resources.for_training(self.size(corpus), settings, 1).mem_mb, SMALL.minutes),
            loads=[settings.locate()],
            is_costly=True,
        )

    def training_threads(self, model: ModelSettings) -> int:
        return 1 if model.is_serial() else self.threads(MANY_THREADS)

    def counts(self, corpus: str, model: ModelSettings) -> list[str]:
        """The folders of the counts that the model is trained on, in order."""
        if (contexts := model.counting()) is None:
            return []
        return [
            self.counted.format(corpus=corpus, contexts=contexts.label, part=part)
            for part in range(self.size(corpus).counting_jobs)
        ]


def _label(base: ModelSettings) -> str:
    return f"{base.kind}-{fingerprint(base.model_dump_json())[:12]}"
