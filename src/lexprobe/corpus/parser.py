"""Parses of single texts, in the shape that a token store's have."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from lexprobe.corpus.annotation import TAGS
from lexprobe.corpus.parsing.pipeline import BYTES_PER_WORKER, Analysis, load_pipeline
from lexprobe.corpus.parsing.plan import BATCH_WORDS, check_installed
from lexprobe.corpus.processes import in_processes
from lexprobe.corpus.tokens.characters import is_word
from lexprobe.corpus.trees.dependencies import Trees, as_universal
from lexprobe.corpus.trees.tree_rules import NO_HEAD
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.files import write_text

MAX_TEXT_CHARACTERS = 100_000


@dataclass(frozen=True)
class Parse:
    """A text's words as written, without punctuation, and an entry for each in every list.

    `heads` are places in `words`, or -1 for a root; a text of several sentences has several.
    Tags and relations have the names of Universal Dependencies.
    """

    words: list[str]
    lemmas: list[str]
    tags: list[str]
    heads: list[int]
    relations: list[str]


def parse_texts(texts: Sequence[str], pipeline: str, *, threads: int) -> list[Parse]:
    """One for each text, from a spaCy pipeline's name or folder."""
    check_installed(pipeline)
    if len(longest := max(texts, key=len, default="")) > MAX_TEXT_CHARACTERS:
        raise UserError(
            f"The text that starts {longest[:40]!r} is over the limit of {MAX_TEXT_CHARACTERS:,} "
            "characters for parsing. Split it."
        )
    workers = max(1, min(threads, sum(map(len, texts)) // BYTES_PER_WORKER))
    batches = in_processes(partial(_parse_batch, pipeline), _batches(texts), workers)
    return [parse for batch in batches for parse in batch]


def save_parses(texts: Sequence[str], pipeline: str, out: Path, *, threads: int) -> None:
    """As JSON: each text's words, and their heads."""
    parses = parse_texts(texts, pipeline, threads=threads)
    parsed = {text: [parse.words, parse.heads] for text, parse in zip(texts, parses, strict=True)}
    write_text(out, json.dumps(parsed, ensure_ascii=False) + "\n")


def _batches(texts: Sequence[str]) -> Iterator[list[str]]:
    batch, n_words = [], 0
    for words in map(str.split, texts):
        batch.append(" ".join(words))
        if (n_words := n_words + len(words)) >= BATCH_WORDS:
            yield batch
            batch, n_words = [], 0
    if batch:
        yield batch


def _parse_batch(pipeline: str, texts: list[str]) -> list[Parse]:
    analyses = load_pipeline(pipeline).analyse(texts)
    if not all(word.relation for analysis in analyses for word in analysis.words):
        raise UserError(f"The pipeline '{pipeline}' has no parser. Use one such as en_core_web_sm.")
    return list(map(_parse, analyses))


def _parse(analysis: Analysis) -> Parse:
    words = analysis.words
    offsets, places = np.array(analysis.offsets, np.int64), np.arange(len(words))
    tags = np.array([TAGS.index(word.tag) if word.tag in TAGS else 0 for word in words], np.int64)
    heads = np.where(offsets, places + offsets, NO_HEAD)
    copies = np.array([is_word(word.form) for word in words], np.int64)
    given = Trees(heads, tags, places, [word.relation for word in words])
    tree = as_universal(given, np.array([0, len(words)]), copies)
    kept = [word for word, is_kept in zip(words, copies, strict=True) if is_kept]
    return Parse(
        [word.form for word in kept],
        [word.lemma if is_word(word.lemma) else word.form for word in kept],
        [TAGS[tag] for tag in tree.tags],
        tree.heads.tolist(),
        [tree.names[relation] for relation in tree.relations],
    )
