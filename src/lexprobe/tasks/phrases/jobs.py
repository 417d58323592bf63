"""From parses to the vectors of phrases, and each model of composition on the phrases' tasks."""

from lexprobe.jobs.corpus import CorpusJobs
from lexprobe.jobs.job import LARGE, Job, Jobs, Plan
from lexprobe.jobs.models import ModelJobs
from lexprobe.runtime.errors import UserError, suggest
from lexprobe.study import resources
from lexprobe.study.composition import (
    HELD_OUT_COUNT,
    MAX_PHRASES,
    PHRASE_KINDS,
    STANDING,
    FittedSettings,
    PhraseModel,
    is_fitted,
)
from lexprobe.study.models import CountSettings
from lexprobe.study.resources import Request
from lexprobe.tasks.benchmarks.jobs import BenchmarkJobs
from lexprobe.tasks.phrases.columns import TABLES

_GIVE_PARSE = "Give the corpus `annotate: en_core_web_sm`, or use CoNLL-U files."
_BYTES_PER_PHRASE_NUMBER = 80  # five types, in a few copies of float32 and float64


class PhraseJobs(Jobs):
    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        root = self.paths.root
        self.phrases = root + "/phrases/{corpus}/{model}"
        self.outcomes = root + "/composed/{corpus}/{model}.npz"
        self.fits = root + "/composed/{corpus}/{model}.json"
        self.tables = self.paths.tables(TABLES)

        self._corpora, benchmarks = plan.part(CorpusJobs), plan.part(BenchmarkJobs)
        self._benchmarks = benchmarks.of_kinds(PHRASE_KINDS)
        self._held_out = [*benchmarks.of_kinds(["held_out"])]
        self._methods = {
            name: model
            for name, model in self.study.composition.items()
            if isinstance(model, PhraseModel)
        }
        self._fitted = {n: m for n, m in self._methods.items() if is_fitted(m)}
        self._reasons = {space: self._lacks_phrases(space) for space in plan.spaces}
        self._check()
        is_needed = bool(self._fitted or self._held_out)
        self._observed = [space for space, why in self._reasons.items() if is_needed and not why]
        for_all = self._methods.keys() - STANDING.keys() - self._fitted.keys()
        self._composed = (plan.spaces if for_all else self._observed) if self._benchmarks else []

    def targets(self) -> list[str]:
        """Without a benchmark to score, observed phrases still serve `lexprobe neighbours`."""
        is_for_sentences = self.study.benchmarks and not self._benchmarks
        return [] if is_for_sentences else self._each(self.phrases, self._observed)

    def reported(self) -> list[str]:
        return self.tables if self._benchmarks and (self._fitted or self._held_out) else []

    def outcome_files(self) -> list[str]:
        return self._each(self.outcomes, self._composed)

    def observe_phrases(self, corpus: str, model: str) -> Job:
        settings = self.plan.trained[f"{corpus}/{model}"]
        folds_in = isinstance(settings, CountSettings) and settings.folds_in
        size, threads = self.size(corpus), self.threads()
        training = resources.for_training(size, settings, threads)
        fitted = self._fitted.values()
        phrases_mb = MAX_PHRASES * settings.dim * _BYTES_PER_PHRASE_NUMBER // 10**6
        least = FittedSettings(
            min_count=min([HELD_OUT_COUNT, *(one.min_count for one in fitted)]),
            min_clause_count=min([HELD_OUT_COUNT, *(one.min_clause_count for one in fitted)]),
        )
        return Job(
            {
                "store": self.paths.store(corpus),
                "space": self.paths.space.format(corpus=corpus, model=model),
                "counts": self.plan.part(ModelJobs).counts(corpus, settings) if folds_in else [],
            },
            {"settings": least},
            Request(training.mem_mb + phrases_mb, max(training.minutes, LARGE.minutes)),
            threads,
            is_costly=True,
        )

    def compose(self, corpus: str, model: str) -> Job:
        space = f"{corpus}/{model}"
        return Job(
            {
                "space": self.paths.space_named(space),
                "phrases": self.paths.by_space(self.phrases, self._observed).get(space),
                "items": self.plan.part(BenchmarkJobs).item_files(self._benchmarks),
            },
            {
                "corpus": corpus,
                "model": model,
                "benchmarks": self._benchmarks,
                "methods": self._methods,
            },
            LARGE,
        )

    def composition_table(self) -> Job:
        skipped = [
            {**self.paths.parts(space), **what, "note": f"skipped: {reason}"}
            for space, reason in self._reasons.items()
            if reason
            for what in (
                *({"method": name} for name in self._fitted),
                *({"benchmark": name} for name in self._held_out),
            )
        ]
        return Job({"fits": self._each(self.fits, self._composed)}, {"skipped": skipped})

    def _each(self, pattern: str, spaces: list[str]) -> list[str]:
        return [*self.paths.by_space(pattern, spaces).values()]

    def _lacks_phrases(self, space: str) -> str:
        """Why the space can have no observed vectors of phrases, if that is so."""
        if (model := self.plan.trained.get(space)) is None:
            return "the space was not trained on a corpus of the study"
        if not self._corpora.has(self.paths.parts(space)["corpus"], "parse"):
            return "its corpus has no parse"
        if isinstance(model, CountSettings) and model.reduction == "none":
            return "the space is not reduced"
        return ""

    def _check(self) -> None:
        for name, model in self.study.composition.items():
            if model != STANDING.get(name, model):
                raise UserError(
                    f"composition.{name}: that name is kept for a model without settings, which "
                    "every other one stands beside. Choose another name."
                )
        for name, benchmark in self._benchmarks.items():
            if (corpus := benchmark.corpus) is None:
                continue
            if corpus not in self.study.corpora:
                advice = suggest(corpus, self.study.corpora)
                raise UserError(f"benchmarks.{name}.corpus: the study has no '{corpus}'. {advice}")
            if not self._corpora.has(corpus, "parse"):
                raise UserError(f"benchmarks.{name}: '{corpus}' has no parse. {_GIVE_PARSE}")
        needing = [f"benchmarks.{name}" for name in self._held_out]
        needing += [f"composition.{name}" for name in self._fitted if self._benchmarks]
        if needing and all(self._reasons.values()):
            raise UserError(
                f"{needing[0]} needs the vectors of a corpus's own phrases, and so a reduced space "
                f"that is trained on a parsed corpus. The study has none. {_GIVE_PARSE}"
            )
