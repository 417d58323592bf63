"""How a corpus is cut into shards, from its files' names and sizes alone. Imports no NumPy."""

import os
import sys
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from lexprobe.corpus.files.pieces import (
    AMPLE_BYTES_PER_TOKEN,
    Extraction,
    Piece,
    Shard,
    Span,
    divide,
    expansion,
    listing_digest,
    whole_file,
)
from lexprobe.corpus.parsing.plan import Parsing
from lexprobe.corpus.tokens.word_breaks import ELIDING_LANGUAGES
from lexprobe.data import catalogue
from lexprobe.data.files import list_files
from lexprobe.runtime.errors import UserError
from lexprobe.study.corpora import CorpusSettings

SHARD_BYTES = 256 << 20
PARSING_JOB_WORDS = 500_000

# A shard goes on a command line, where Linux allows one argument 128 KB.
_MAX_SPAN_BYTES = 32 << 10
_MAX_NAMED_FILES = 32
_SHORT_SHARDS = 4
_BYTES_PER_WORD = 6
_CONLLU_BYTES_PER_WORD = 60
_PARSED_FILES_PER_SHARD = 32
_WHERE_TO_GET = {
    "mediawiki": "Wikipedia's dumps are at https://dumps.wikimedia.org/enwiki/; the Internet "
    "Archive keeps old ones, such as the paper's enwiki-20160601-pages-articles.xml.bz2.",
    "coca": "COCA is licensed: buy its full text (word/lemma/PoS) at https://www.corpusdata.org/.",
}


def plan_shards(settings: CorpusSettings, shard_bytes: int = SHARD_BYTES) -> list[Shard]:
    """Shards of about `shard_bytes` of text, in reading order. The store does not depend on it.

    Sizes do not tell where `max_tokens` is reached, so a short start of a corpus is one shard
    that stops there. Text to annotate is not cut either: no sentence may be split.
    """
    wanted = settings.max_tokens
    is_short = wanted is not None and wanted * AMPLE_BYTES_PER_TOKEN <= _SHORT_SHARDS * shard_bytes
    if is_short or settings.annotate:
        shard_bytes = sys.maxsize
    entries = [*_dataset_entries(settings.dataset), *_path_entries(settings)]
    entry_of = {piece.path: entry for entry, pieces in entries for piece in pieces}
    may_be_tagged = bool(settings.path) and settings.format in (None, "coca", "conllu")
    shards = []
    for group in divide((piece for _, pieces in entries for piece in pieces), shard_bytes):
        spans = [
            span
            for entry, run in groupby(group, lambda piece: entry_of[piece.path])
            for span in _spans(entry, list(run))
        ]
        shards += [
            Shard(
                spans=batch,
                lemmas=may_be_tagged and settings.form == "lemma",
                language=settings.language if settings.language in ELIDING_LANGUAGES else None,
                segment=bool(settings.segment),
                text_field=settings.text_field,
                encoding=settings.encoding,
                enough=wanted if is_short else None,
            )
            for batch in _within_command_line(spans)
        ]
    return shards


def plan_extraction(settings: CorpusSettings, shards: list[Shard]) -> Extraction:
    """How the `shards` of a corpus to annotate become passages."""
    as_text = {"lemmas": False, "enough": None, "language": None, "segment": False}
    return Extraction(
        shards=[shard.model_copy(update=as_text) for shard in shards],
        by_line=parses_by_line(settings),
        file_words=PARSING_JOB_WORDS,
        enough=settings.max_tokens,
    )


def parses_by_line(settings: CorpusSettings) -> bool | None:
    return None if settings.boundary in ("auto", "sentence") else settings.boundary == "line"


def plan_parsing(extraction: Extraction, pipeline: str) -> list[Parsing]:
    """A job for each file of passages that sizes foretell. The last takes any further ones."""
    n_words = sum(shard.text_bytes for shard in extraction.shards) // _BYTES_PER_WORD
    n_jobs = max(1, -(-min(n_words, extraction.enough or n_words) // extraction.file_words))
    stops = [*range(1, n_jobs), None]
    return [Parsing(pipeline=pipeline, first=first, stop=stop) for first, stop in enumerate(stops)]


def plan_parsed_shards(settings: CorpusSettings, files: Sequence[str]) -> list[Shard]:
    """Shards of the CoNLL-U files that parsing will write."""
    size = PARSING_JOB_WORDS * _CONLLU_BYTES_PER_WORD
    spans = [Span(path=file, text_bytes=size, format="conllu") for file in files]
    return [
        Shard(
            spans=spans[first : first + _PARSED_FILES_PER_SHARD],
            lemmas=settings.form == "lemma",
            runs_on=True,
            corpus=[*settings.path, *settings.dataset][0],
        )
        for first in range(0, len(spans), _PARSED_FILES_PER_SHARD)
    ]


def _path_entries(settings: CorpusSettings) -> Iterator[tuple[str | None, list[Piece]]]:
    """Each entry of `path` with its files, less those that an earlier entry names."""
    seen: set[str] = set()
    for entry in settings.path:
        if not (files := list_files(entry)):
            problem = "holds no files" if Path(entry).is_dir() else "does not exist"
            fix = f"Check `path`; a relative one starts from {Path.cwd()}."
            where = _WHERE_TO_GET.get(settings.format or "", "")
            raise UserError(f"The corpus {entry} {problem}. {fix} {where}".strip())
        absolute = {os.path.abspath(file): file for file in files}  # noqa: PTH100
        new = [whole_file(at, settings.format) for key, at in absolute.items() if key not in seen]
        seen.update(absolute)
        yield entry if len(new) == len(files) else None, new


def _dataset_entries(names: list[str]) -> Iterator[tuple[str | None, list[Piece]]]:
    for name in dict.fromkeys(names):
        dataset = catalogue.entry(name, "corpus")
        paths = catalogue.locate(name, or_to_come=True)
        if dataset.downloadable:
            # From the catalogue's sizes, so that the plan is the same before and after a download.
            files = zip(map(str, paths), dataset.files, strict=True)
            pieces = [Piece(at, file.size * expansion(at), dataset.format) for at, file in files]
            yield None, pieces
        else:
            pattern = str(paths[0].parent / dataset.pattern) if dataset.pattern else None
            yield pattern, [whole_file(file, dataset.format) for file in sorted(map(str, paths))]


def _spans(entry: str | None, pieces: list[Piece]) -> Iterator[Span]:
    for whole, group in groupby(pieces, lambda piece: (piece.start, piece.end) == (0, None)):
        run = list(group)
        if whole and entry and len(run) > _MAX_NAMED_FILES:
            yield Span(
                path=entry,
                text_bytes=sum(piece.text_bytes for piece in run),
                format=run[0].format,
                between=(run[0].path, run[-1].path),
                listing=listing_digest(run),
            )
        else:
            yield from (Span(**piece._asdict()) for piece in run)


def _within_command_line(spans: list[Span]) -> Iterator[list[Span]]:
    batch: list[Span] = []
    length = 0
    for span in spans:
        if length > _MAX_SPAN_BYTES:
            yield batch
            batch, length = [], 0
        batch.append(span)
        length += len(ascii(span.__dict__))
    yield batch
