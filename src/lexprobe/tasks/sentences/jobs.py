"""The entries of `composition` on the benchmarks of sentences."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from lexprobe.corpus.parsing.plan import check_installed
from lexprobe.jobs.corpus import CorpusJobs
from lexprobe.jobs.job import LARGE, SOME_THREADS, Common, Job, Jobs
from lexprobe.jobs.parsers import parser_digest
from lexprobe.jobs.reads import blaming
from lexprobe.runtime.memo import fingerprint
from lexprobe.study.autoencoder import AutoencoderSettings
from lexprobe.study.composition import AdditiveSettings, MultiplicativeSettings, WeightedSettings
from lexprobe.study.resources import Request
from lexprobe.tasks.benchmarks.jobs import BenchmarkJobs

KINDS = ("relatedness", "entailment", "paraphrase")

_ALWAYS_SCORED = {"additive": AdditiveSettings(), "multiplicative": MultiplicativeSettings()}


class SentenceJobs(Jobs):
    def __init__(self, common: Common, corpus: CorpusJobs, benchmarks: BenchmarkJobs) -> None:
        super().__init__(common)
        root = self.paths.root
        self.parses = root + "/sentences/parses/{parses}.json"
        self.autoencoder = root + "/sentences/autoencoders/{corpus}/{model}/{composer}.npy"
        self.outcomes = root + "/sentences/outcomes/{corpus}/{model}/{composer}.npz"

        self._corpus, self._items = corpus, benchmarks.files.items
        self._benchmarks = [name for name, kind in benchmarks.kinds.items() if kind in KINDS]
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
        benchmarks.contribute(
            self.outcomes.format(**self.paths.parts(space), composer=composer)
            for space in common.spaces
            for composer in self._composers
        )

    def constraints(self) -> Mapping[str, Iterable[str]]:
        return {"composer": self._composers, "parses": self._parsed}

    def prepare(self, *, on_cluster: bool) -> None:
        for name, settings in self._autoencoders.items():
            if not (
                self.common.in_conda or all(map(Path.exists, map(Path, self._parses(settings))))
            ):
                with blaming(f"composition.{name}"):
                    check_installed(settings.parser)

    def parse_sentences(self, parses: str) -> Job:
        parser, benchmarks = self._parsed[parses]
        threads = self.threads(SOME_THREADS)
        return Job(
            {"pairs": [self._items.format(benchmark=name) for name in benchmarks]},
            parser,
            [self.code("parse_sentences"), parser_digest(parser, self.common)],
            Request(1000 + 1000 * threads, LARGE.minutes),
            threads,
            is_costly=True,
        )

    def train_autoencoder(self, corpus: str, model: str, composer: str) -> Job:
        return Job(
            {
                "space": self.paths.space.format(corpus=corpus, model=model),
                "store": self.paths.tokens.format(corpus=corpus),
            },
            self._autoencoders[composer].model_dump(exclude={"parser", "pool"}),
            [self.code("train_autoencoder")],
            LARGE,
            self.share(len(self.common.spaces)),
            is_costly=True,
        )

    def score_sentences(self, corpus: str, model: str, composer: str) -> Job:
        parses, trained = [], []
        if settings := self._autoencoders.get(composer):
            parses = self._parses(settings)
            is_parsed = corpus in self.study.corpora and self._corpus.has(corpus, "parse")
            if is_parsed and settings.train_on == "corpus":
                trained = [self.autoencoder.format(corpus=corpus, model=model, composer=composer)]
        return Job(
            {
                "space": self.paths.space.format(corpus=corpus, model=model),
                "pairs": [self._items.format(benchmark=name) for name in self._benchmarks],
                "parses": parses,
                "autoencoder": trained,
            },
            (
                f"{corpus}/{model}",
                composer,
                self._composers[composer],
                {name: self.study.benchmarks[name] for name in self._benchmarks},
            ),
            [self.code("score_sentences")],
            LARGE,
            self.share(len(self.common.spaces)) if settings else 1,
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
