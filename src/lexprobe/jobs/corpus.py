"""From text to token stores, by way of a parser where a corpus asks for one."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from lexprobe.corpus.files.formats import Format, may_be
from lexprobe.corpus.files.pieces import AMPLE_BYTES_PER_TOKEN, Extraction, Shard
from lexprobe.corpus.parsing.plan import (
    Parsing,
    check_installed,
    installed_versions,
    package_folder,
    pipeline_folder,
)
from lexprobe.corpus.plan import (
    parses_by_line,
    plan_extraction,
    plan_parsed_shards,
    plan_parsing,
)
from lexprobe.data.files import list_files
from lexprobe.jobs.job import Job, Jobs, Plan
from lexprobe.jobs.reads import blaming
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.memo import fingerprint, or_last_seen
from lexprobe.study import resources
from lexprobe.study.contexts import Annotation
from lexprobe.study.corpora import CorpusSettings
from lexprobe.study.resources import CorpusSize, Request

_PARSING = Request(4000, 60)  # with room for a pipeline many times as slow as en_core_web_sm
_GIVING: dict[Annotation, tuple[Format, ...]] = {"tags": ("conllu", "coca"), "parse": ("conllu",)}
_NAMES_A_TEXT = {"path", "dataset", "format", "text_field", "encoding", "annotate"}


class CorpusJobs(Jobs):
    """Corpora that annotate one text share its parses, as far as the longest of them goes."""

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.shard = self.paths.root + "/work/shards/{corpus}/{shard}"
        self.passages = self.paths.root + "/work/passages/{text}/all"
        self.parsed = self.paths.root + "/work/parsed/{text}/{part}.conllu.gz"
        self._extractions: dict[str, Extraction] = {}
        self._parsings: dict[str, list[Parsing]] = {}
        self._shards = dict(self.reads.shards)
        corpora = self.study.corpora
        self._texts = {name: _text(corpus) for name, corpus in corpora.items() if corpus.annotate}
        longest_first = sorted(self._texts, key=lambda name: -(corpora[name].max_tokens or 2**63))
        for name in longest_first:
            corpus, text = corpora[name], self._texts[name]
            extraction = plan_extraction(corpus, self.reads.shards[name])
            self._extractions.setdefault(text, extraction)
            self._parsings.setdefault(text, plan_parsing(extraction, str(corpus.annotate)))
            self._shards[name] = plan_parsed_shards(corpus, self._parsed_files(text, corpus))

    def constraints(self) -> Mapping[str, Iterable[str]]:
        return {"text": self._extractions}

    def prepare(self, *, on_cluster: bool) -> None:
        for name, text in self._texts.items():
            is_parsed = all(Path(file).exists() for file in self._parsed_files(text))
            if not (is_parsed or self.plan.in_conda):
                with blaming(f"corpora.{name}"):
                    check_installed(self._parsings[text][0].pipeline)

    def has(self, corpus: str, annotation: Annotation) -> bool:
        """Whether the corpus's store will have that, as far as can be told before it is read."""
        return any(
            may_be(piece.path, piece.format, shard.encoding, _GIVING[annotation])
            for shard in self._shards[corpus]
            for piece in shard.pieces
        )

    def extract(self, text: str) -> Job:
        settings = self._extractions[text]
        minutes = _for_reading(settings.shards, settings.enough, threads=1, markup=True).minutes
        return Job(
            settings={"extraction": settings},
            request=Request(_PARSING.mem_mb, minutes),
            reads=[file for shard in settings.shards for file in shard.files],
            is_costly=True,
        )

    def annotate(self, text: str, part: str) -> Job:
        settings = self._parsings[text][int(part)]
        return Job(
            {"passages": self.passages.format(text=text)},
            {"parsing": settings},
            _PARSING,
            depends=[parser_digest(settings.pipeline, self.plan)],
            is_costly=True,
        )

    def tokenise(self, corpus: str, shard: str) -> Job:
        settings = self._shards[corpus][int(shard)]
        threads = self.threads()
        markup = any(span.format not in ("text", "wikiextractor") for span in settings.spans)
        is_parsed = corpus in self._texts
        return Job(
            {"parsed": [span.path for span in settings.spans] if is_parsed else []},
            {"shard": settings},
            _for_reading([settings], settings.enough, threads=threads, markup=markup),
            threads,
            reads=[] if is_parsed else settings.files,
            is_costly=True,
        )

    def merge(self, corpus: str) -> Job:
        return Job(
            {"shards": self._shard_folders(corpus)},
            {"settings": self.study.corpora[corpus].vocabulary()},
            resources.for_merging(self.size(corpus)),
            self.threads(),
            is_costly=True,
        )

    def _shard_folders(self, corpus: str) -> list[str]:
        numbers = range(len(self._shards[corpus]))
        return [self.shard.format(corpus=corpus, shard=number) for number in numbers]

    def _parsed_files(self, text: str, corpus: CorpusSettings | None = None) -> list[str]:
        """All of a text's, or those that the corpus's `max_tokens` reaches."""
        wanted, file_words = corpus and corpus.max_tokens, self._extractions[text].file_words
        return [
            self.parsed.format(text=text, part=f"{parsing.first:05}")
            for parsing in self._parsings[text]
            if not wanted or parsing.first * file_words < wanted
        ]


def _text(corpus: CorpusSettings) -> str:
    """A folder's name, the same for corpora whose parses are."""
    return fingerprint([corpus.model_dump(include=_NAMES_A_TEXT), parses_by_line(corpus)])[:12]


def _for_reading(shards: list[Shard], enough: int | None, *, threads: int, markup: bool) -> Request:
    text_bytes = sum(shard.text_bytes for shard in shards)
    size = CorpusSize(min(text_bytes, enough * AMPLE_BYTES_PER_TOKEN) if enough else text_bytes)
    return resources.for_encoding(size, threads, markup=markup)


def parser_digest(pipeline: str, plan: Plan) -> str:
    """Changes with spaCy's version, and with any file of the pipeline."""
    own = _content(pipeline_folder(pipeline), plan)
    if plan.in_conda:  # the environments' pins are in the digest of the job's code
        return own
    installed = ""
    with suppress(UserError):
        found = [installed_versions(pipeline), _content(package_folder(pipeline), plan)]
        installed = fingerprint(found)
    record = plan.memo_folder / "parsers" / fingerprint(pipeline)
    return fingerprint([own, or_last_seen(record, installed)])


def _content(folder: Path | None, plan: Plan) -> str:
    files = map(Path, list_files(str(folder)) if folder else [])
    return plan.reads.content(file for file in files if file.parent.name != "__pycache__")
