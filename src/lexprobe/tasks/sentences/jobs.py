"""The entries of `composition` on the benchmarks of sentences."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from lexprobe.corpus.parsing.plan import check_installed
from lexprobe.jobs.corpus import CorpusJobs, parser_digest
from lexprobe.jobs.job import LARGE, Job, Jobs, Plan
from lexprobe.jobs.reads import blaming
from lexprobe.runtime.memo import fingerprint
from lexprobe.study.autoencoder import AutoencoderSettings
from lexprobe.study.composition import AdditiveSettings, MultiplicativeSettings, WeightedSettings
from lexprobe.study.resources import Request
from lexprobe.tasks.benchmarks.jobs import BenchmarkJobs

KINDS = ("relatedness", "entailment", "paraphrase")

_ALWAYS_SCORED = {"additive": AdditiveSettings(), "multiplicative": MultiplicativeSettings()}


class SentenceJobs(Jobs):
    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        root = self.paths.root
        self.parses = root + "/sentences/parses/{parses}.json"
        self.autoencoder = root + "/sentences/autoencoders/{corpus}/{model}/{composer}.npy"
        self.outcomes = root + "/sentences/outcomes/{corpus}/{model}/{composer}.npz"

        self._benchmarks = plan.part(BenchmarkJobs).of_kinds(KINDS)
        self._item_files = plan.part(BenchmarkJobs).item_files
        self._composers = {
            name: settings
            for name, settings in self.study.composition.items()
            if self._benchmarks and _is_for_sentences(settings)
            if settings != _ALWAYS_SCORED.get(name)
        }
        self._autoencoders = {
            name: settings
            for name, settings in self._composers.items()
            if isinstance(settings, AutoencoderSettings)
        }
        # Benchmarks that read the same files, as SICK's two do, share one parse.
        self._parsed: dict[str, tuple[str, list[str]]] = {}
        for parser in dict.fromkeys(settings.parser for settings in self._autoencoders.values()):
            for name in self._benchmarks:
                self._parsed.setdefault(self._label(name, parser), (parser, []))[1].append(name)

    def outcome_files(self) -> list[str]:
        return [
            self.outcomes.format(**self.paths.parts(space), composer=composer)
            for space in self.plan.spaces
            for composer in self._composers
        ]

    def constraints(self) -> Mapping[str, Iterable[str]]:
        return {"composer": self._composers, "parses": self._parsed}

    def prepare(self, *, on_cluster: bool) -> None:
        for name, settings in self._autoencoders.items():
            if not (self.plan.in_conda or all(map(Path.exists, map(Path, self._parses(settings))))):
                with blaming(f"composition.{name}"):
                    check_installed(settings.parser)

    def parse_sentences(self, parses: str) -> Job:
        parser, benchmarks = self._parsed[parses]
        threads = self.threads()
        return Job(
            {"items": [*self._item_files(benchmarks).values()]},
            {"parser": parser},
            Request(1000 + 1000 * threads, LARGE.minutes),
            threads,
            depends=[parser_digest(parser, self.plan)],
            is_costly=True,
        )

    def train_autoencoder(self, corpus: str, model: str, composer: str) -> Job:
        return Job(
            {
                "space": self.paths.space.format(corpus=corpus, model=model),
                "store": self.paths.store(corpus),
            },
            {"settings": self._autoencoders[composer].model_dump(exclude={"parser", "pool"})},
            LARGE,
            self.share(len(self.plan.spaces)),
            is_costly=True,
        )

    def score_sentences(self, corpus: str, model: str, composer: str) -> Job:
        parses, trained = [], None
        if settings := self._autoencoders.get(composer):
            parses = self._parses(settings)
            is_parsed = corpus in self.study.corpora and self.plan.part(CorpusJobs).has(
                corpus, "parse"
            )
            if is_parsed and settings.train_on == "corpus":
                trained = self.autoencoder.format(corpus=corpus, model=model, composer=composer)
        return Job(
            {
                "space": self.paths.space.format(corpus=corpus, model=model),
                "items": self._item_files(self._benchmarks),
                "parses": parses,
                "autoencoder": trained,
            },
            {
                "name": f"{corpus}/{model}",
                "method": composer,
                "composer": self._composers[composer],
                "benchmarks": self._benchmarks,
            },
            LARGE,
            self.share(len(self.plan.spaces)) if settings else 1,
        )

    def _parses(self, settings: AutoencoderSettings) -> list[str]:
        labels = (self._label(name, settings.parser) for name in self._benchmarks)
        return [self.parses.format(parses=label) for label in dict.fromkeys(labels)]

    def _label(self, benchmark: str, parser: str) -> str:
        source = self.study.benchmarks[benchmark].model_dump_json(include={"dataset", "path"})
        return fingerprint([source, parser])[:12]


def _is_for_sentences(settings: object) -> bool:
    """Fixed weights are those of a head and its one dependent, which only phrases have."""
    if isinstance(settings, WeightedSettings):
        return settings.weights is None
    return isinstance(settings, AdditiveSettings | MultiplicativeSettings | AutoencoderSettings)
