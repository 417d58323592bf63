"""Semantic change: the spaces of its control, its tables and its figure."""

from collections.abc import Iterable, Mapping

from lexprobe.jobs.job import LARGE, Job, Jobs, Plan
from lexprobe.jobs.models import ModelJobs
from lexprobe.jobs.paths import expand
from lexprobe.study import resources
from lexprobe.study.change import controls_of
from lexprobe.study.resources import CorpusSize, Request
from lexprobe.tasks.change.columns import TABLES


class ChangeJobs(Jobs):
    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        root, corpora = self.paths.root, self.study.corpora
        self.control = root + "/work/change/{change}/{control}"
        self.aligned = root + "/change/{change}"
        self.tables = self.paths.tables(TABLES, "tables/change/{change}")
        self.figure = self.paths.figure("change/{change}/change")
        self._entries = self.study.change
        self._models = self.study.model_variants()
        self._controls = {
            name: controls_of(corpora[entry.corpora[0]], corpora[entry.corpora[1]], entry)
            for name, entry in self._entries.items()
        }

    def targets(self) -> list[str]:
        return expand([self.aligned], change=self._entries)

    def reported(self) -> list[str]:
        return expand([*self.tables, *self.figure.values()], change=self._entries)

    def constraints(self) -> Mapping[str, Iterable[str]]:
        controls = [control for own in self._controls.values() for control in own]
        return {"change": self._entries, "control": controls}

    def change_control(self, change: str, control: str) -> Job:
        entry, settings = self._entries[change], self._controls[change][control]
        # Change is measured by the cosine, whatever the model's own measure.
        model = self._models[entry.model].model_copy(update={"similarity": "cosine"})
        threads = self.plan.part(ModelJobs).training_threads(model)
        sizes = [self.size(corpus).text_bytes for corpus in entry.corpora]
        n_bytes = sum(sizes) if settings.split is None else max(sizes)
        size = CorpusSize(n_bytes, settings.min_count)
        steps = [resources.for_merging(size), resources.for_training(size, model, threads)]
        if contexts := model.counting():
            steps += [resources.for_counting(size, contexts, threads)] * size.counting_jobs
        return Job(
            {"stores": expand([self.paths.tokens], corpus=entry.corpora)},
            {"control": settings, "model": model},
            Request(max(step.mem_mb for step in steps), sum(step.minutes for step in steps)),
            threads,
            loads=[model.locate()],
            is_costly=True,
        )

    def change(self, change: str) -> Job:
        entry = self._entries[change]
        size = CorpusSize(sum(self.size(corpus).text_bytes for corpus in entry.corpora))
        vectors_mb = 40 * size.words * self._models[entry.model].dim / 2**20
        return Job(
            {
                "stores": expand([self.paths.tokens], corpus=entry.corpora),
                "spaces": [self.paths.space_named(f"{c}/{entry.model}") for c in entry.corpora],
                "controls": self._control_folders(change),
            },
            {"settings": entry},
            Request(resources.for_merging(size).mem_mb + int(vectors_mb), LARGE.minutes),
            self.threads(),
        )

    def change_figure(self, change: str) -> Job:
        return Job({"tables": expand(self.tables, change=[change])})

    def _control_folders(self, change: str) -> list[str]:
        return [self.control.format(change=change, control=one) for one in self._controls[change]]
