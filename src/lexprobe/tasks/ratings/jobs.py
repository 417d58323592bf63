"""From spaces and ratings to predictions, tables and the paper's figures."""

from collections.abc import Iterable, Mapping
from typing import Any

from lexprobe.jobs.job import LARGE, PER_CELL, SOME_THREADS, Common, Job, Jobs
from lexprobe.jobs.reads import blaming
from lexprobe.study.analysis import Design
from lexprobe.study.learners import RidgeSettings
from lexprobe.study.resources import CellSize, for_analysis, for_cross_validation


class ProbeJobs(Jobs):
    def __init__(self, common: Common) -> None:
        super().__init__(common)
        # Which words these have is not known until they are made.
        partial = [name for name, model in common.trained.items() if not model.covers_vocabulary()]
        self._awaited = [self.paths.space_named(name) for name in [*partial, *common.pretrained]]
        for name, predict in self.study.predict.items():
            with blaming(f"predict.{name}"):
                self.inputs.own([predict.words] if predict.words else [])

    def targets(self) -> list[str]:
        paths, ratings = self.paths, self.common.ratings
        summaries = [file for name in ratings for file in paths.each(paths.summary, ratings=name)]
        learnable = [name for name in self.study.predict if self._teacher(name) in ratings]
        return summaries + [paths.unrated.format(entry=name) for name in learnable]

    def reported(self) -> list[str]:
        paths, ratings = self.paths, self.common.ratings
        figures = [file for name in ratings for file in paths.each(paths.figures, ratings=name)]
        return [*paths.tables, *figures, *self.alignments()] if ratings else []

    def constraints(self) -> Mapping[str, Iterable[str]]:
        study = self.study
        return {"learner": study.learners, "ratings": self.common.ratings, "entry": study.predict}

    def read_ratings(self, ratings: str) -> Job:
        # `optional` says what to do without the file, and nothing about its content.
        settings = self.study.ratings[ratings].model_copy(update={"optional": False})
        files = self.inputs.ratings[ratings]
        return Job(settings=settings, depends=[self.code("read_ratings")], reads=files)

    def align(self, ratings: str) -> Job:
        sources: dict[str, Any] = {
            "ratings": self.paths.ratings.format(ratings=ratings),
            "stores": self.stores(self.study.corpora if self.common.trained else []),
            "spaces": self._awaited,
        }
        return Job(sources, depends=[self.code("align")])

    def cross_validate(self, ratings: str, corpus: str, model: str, learner: str) -> Job:
        settings = self.study.learners[learner]
        inputs = self._cell_inputs(ratings, corpus, model)
        threads = self.share(len(self.common.spaces) * len(self.study.learners))
        return Job(
            inputs,
            settings,
            [self.code("cross_validate", settings.locate())],
            lambda: for_cross_validation(CellSize.of(**inputs), settings, threads),
            threads,
        )

    def analyse(self, ratings: str, corpus: str, model: str) -> Job:
        learners = self.study.learners
        cell = {"ratings": ratings, "corpus": corpus, "model": model}
        predictions = [self.paths.predictions.format(**cell, learner=name) for name in learners]
        # The controls use ridge, and permutation tests run the learners again.
        functions = {learner.locate() for learner in [RidgeSettings(), *learners.values()]}
        inputs, analysis = self._cell_inputs(ratings, corpus, model), self.study.analysis
        threads = self.share(len(self.common.spaces))
        return Job(
            {**inputs, "predictions": predictions},
            (learners, analysis),
            [self.code("analyse", *sorted(functions))],
            lambda: for_analysis(CellSize.of(**inputs), learners.values(), analysis, threads),
            threads,
        )

    def tables(self) -> Job:
        study, paths = self.study, self.paths
        analyses = [
            paths.analysis.format(ratings=ratings, **paths.parts(space))
            for ratings in self.common.ratings
            for space in self.common.spaces
        ]
        shared = [paths.shared_words.format(ratings=name) for name in self.common.ratings]
        variants = study.model_variants()
        paper = {name for name, m in study.models.items() if m.is_in_paper() and not m.sweep}
        design = Design(
            model_kinds={name: model.kind for name, model in variants.items()},
            other_models=tuple(name for name in variants if name.partition("~")[0] not in paper),
            learner_kinds={name: learner.kind for name, learner in study.learners.items()},
            corpus_sources={
                name: "+".join(corpus.dataset) or corpus.format or ""
                for name, corpus in study.corpora.items()
            },
        )
        return Job(
            {"shared": shared, "analyses": analyses},
            (design, study.analysis),
            [self.code("tables")],
            PER_CELL,
        )

    def summary(self, ratings: str) -> Job:
        return Job({"tables": self.paths.tables}, depends=[self.code("summary")])

    def figures(self, ratings: str) -> Job:
        return Job({"tables": self.paths.tables}, depends=[self.code("figures")], request=PER_CELL)

    def unrated(self, entry: str) -> Job:
        settings = self.study.predict[entry]
        words = [settings.words.expanduser()] if settings.words else []
        return Job(
            {
                "space": self.paths.space_named(settings.space or self.common.spaces[0]),
                "ratings": self.paths.ratings.format(ratings=self._teacher(entry)),
            },
            (settings, self.study.analysis.confidence),
            [self.code("unrated", settings.learner.locate())],
            LARGE,
            self.threads(SOME_THREADS),
            reads=words,
        )

    def alignments(self) -> list[str]:
        return [self.paths.alignment.format(ratings=name) for name in self.common.ratings]

    def _cell_inputs(self, ratings: str, corpus: str, model: str) -> dict[str, Any]:
        return {
            "alignment": self.paths.shared_words.format(ratings=ratings),
            "space": self.paths.space.format(corpus=corpus, model=model),
        }

    def _teacher(self, entry: str) -> str:
        return self.study.predict[entry].ratings or next(iter(self.study.ratings))
