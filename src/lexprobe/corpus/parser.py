"""Parses of single texts, in the shape that a token store's have."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from lexprobe.corpus.dependencies import NO_HEAD, among, as_universal
from lexprobe.corpus.parsing_plan import BATCH_WORDS, check_installed
from lexprobe.corpus.pipeline import BYTES_PER_WORKER, Analysis, load_pipeline
from lexprobe.corpus.processes import in_processes
from lexprobe.corpus.readers.tagged import is_word
from lexprobe.runtime.errors import UserError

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
    heads = [place + offset if offset else NO_HEAD for place, offset in enumerate(analysis.offsets)]
    tags = [word.tag or "X" for word in words]
    kept = [place for place, word in enumerate(words) if is_word(word.form)]
    return Parse(
        [words[place].form for place in kept],
        [words[at].lemma if is_word(words[at].lemma) else words[at].form for at in kept],
        [tags[place] for place in kept],
        *among(kept, *as_universal(heads, [word.relation for word in words], tags)),
    )
