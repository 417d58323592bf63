"""From token stores to trained spaces. Models share the counts and bases that they can."""

from collections.abc import Iterable, Mapping

from lexprobe.jobs.corpus import CorpusJobs
from lexprobe.jobs.job import MANY_THREADS, SMALL, SOME_THREADS, Common, Job, Jobs
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.memo import fingerprint
from lexprobe.study import resources
from lexprobe.study.models import ModelSettings
from lexprobe.study.resources import Request


class ModelJobs(Jobs):
    def __init__(self, common: Common, corpus: CorpusJobs) -> None:
        super().__init__(common)
        models = self.study.model_variants() if self.study.corpora else {}
        self._contexts = {c.label: c for model in models.values() if (c := model.counting())}
        # A model that is its own base is trained in its place, where the others can read it.
        self._trained_as: dict[str, str] = {}
        for name, model in models.items():
            if model == model.base():
                self._trained_as.setdefault(_label(model), name)
        self.whole = list(self._trained_as.values())
        self.derived = {n: _label(m.base()) for n, m in models.items() if n not in self.whole}
        self._bases = {label: models[name].base() for name, label in self.derived.items()}
        self._models = models
        for space, model in common.trained.items():
            names, contexts = self.paths.parts(space), model.contexts()
            if contexts and contexts.needs and not corpus.has(names["corpus"], contexts.needs):
                raise UserError(
                    f"models.{names['model']} needs the {contexts.needs} of each sentence, which "
                    f"the corpus '{names['corpus']}' lacks. Give that corpus `annotate: "
                    "en_core_web_sm`, or use CoNLL-U files."
                )

    def targets(self) -> list[str]:
        return [*map(self.paths.space_named, self.common.trained)]

    def constraints(self) -> Mapping[str, Iterable[str]]:
        return {"contexts": self._contexts, "base": self._bases}

    def count(self, corpus: str, contexts: str, part: str) -> Job:
        settings = self._contexts[contexts]
        size, threads = self.size(corpus), self.threads(SOME_THREADS)
        return Job(
            {"store": self.paths.tokens.format(corpus=corpus)},
            (settings, int(part), size.counting_jobs),
            [self.code("count")],
            resources.for_counting(size, settings, threads),
            threads,
            is_costly=True,
        )

    def train(self, corpus: str, model: str) -> Job:
        return self.training(corpus, self._models[model])

    def train_base(self, corpus: str, base: str) -> Job:
        return self.training(corpus, self._bases[base])

    def derive(self, corpus: str, model: str) -> Job:
        settings, label = self._models[model], self.derived[model]
        base = self.paths.base.format(corpus=corpus, base=label)
        if whole := self._trained_as.get(label):
            base = self.paths.space.format(corpus=corpus, model=whole)
        return Job(
            {"base": base},
            settings,
            [self.code("derive", settings.locate())],
            Request(resources.for_training(self.size(corpus), settings, 1).mem_mb, SMALL.minutes),
            is_costly=True,
        )

    def training(self, corpus: str, model: ModelSettings) -> Job:
        threads = 1 if model.is_serial() else self.threads(MANY_THREADS)
        return Job(
            {
                "store": self.paths.tokens.format(corpus=corpus),
                "counts": self.counts(corpus, model),
            },
            model,
            [self.code("train", model.locate())],
            resources.for_training(self.size(corpus), model, threads),
            threads,
            is_costly=True,
        )

    def counts(self, corpus: str, model: ModelSettings) -> list[str]:
        """The folders of the counts that the model is trained on, in order."""
        if (contexts := model.counting()) is None:
            return []
        return [
            self.paths.counts.format(corpus=corpus, contexts=contexts.label, part=part)
            for part in range(self.size(corpus).counting_jobs)
        ]


def _label(base: ModelSettings) -> str:
    return f"{base.kind}-{fingerprint(base.model_dump_json())[:12]}"
