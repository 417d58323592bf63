"""CoNLL-U: its syntactic words or their lemmas, their tags and parses, a sentence as a line."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain

from lexprobe.corpus.annotation import TAGS
from lexprobe.corpus.characters import END_OF_DOCUMENT, END_OF_PARAGRAPH, END_OF_SENTENCE
from lexprobe.corpus.dependencies import NO_HEAD, among, as_universal, in_a_circle
from lexprobe.corpus.readers.tagged import n_tokens, token
from lexprobe.corpus.source import BadText, Source

MAX_SENTENCE_WORDS = 100_000

_N_FIELDS = 10
_PARSER = re.compile(rb"# parser = (.*)")  # as `annotate` opens its files
_TAG_NUMBERS = {name.encode(): number for number, name in enumerate(TAGS)}
_TAG_NUMBERS[b"CONJ"] = TAGS.index("CCONJ")  # its name in UD version 1
# With a mark on both sides, two line ends never make a blank line.
_END_OF_LINE = END_OF_SENTENCE + b"\n" + END_OF_SENTENCE


class _BadWord(Exception):
    """Its arguments are the word's place in the sentence, and the problem."""


def read(source: Source) -> Iterator[bytes]:
    if (parser := _PARSER.match(source.head)) and source.piece.path == source.shard.pieces[0].path:
        source.notes["parser"] = parser[1].decode(errors="replace").strip()
    rows: list[list[bytes]] = []
    lines: list[bytes] = []  # from the sentence's first word on
    for block in chain(source.whole_lines(), [None]):
        text = []
        for line in [b""] if block is None else block.split(b"\n")[:-1]:
            fields = line.rstrip().split(b"\t")
            is_word = len(fields) == _N_FIELDS and fields[0].isdigit()
            mark = b"" if is_word else _mark(line, len(fields))
            if rows and (mark or fields[0] == b"1"):
                try:
                    text.append(_sentence(rows, source))
                except _BadWord as error:
                    raise _located(error, [*lines, line]) from None
                rows, lines = [], []
            if is_word:
                rows.append(fields)
            elif block is not None:
                text.append(mark)
            if rows:
                lines.append(line)
        if len(lines) > MAX_SENTENCE_WORDS:
            raise BadText(
                f"the sentence that starts here is over the limit of {MAX_SENTENCE_WORDS:,} "
                "lines. End each sentence with a blank line.",
                b"\n".join([b"", *lines[:100], b""]),
            )
        yield b"".join(text)


def _mark(line: bytes, n_fields: int) -> bytes:
    """What a line that is no word ends."""
    if line.startswith(b"#"):
        comment = line[1:].lstrip()
        if comment.startswith(b"newdoc"):
            return END_OF_DOCUMENT
        return END_OF_PARAGRAPH + END_OF_SENTENCE if comment.startswith(b"newpar") else b""
    if not line.strip():
        return _END_OF_LINE
    if n_fields != _N_FIELDS:
        raise BadText(
            f"a CoNLL-U line has {_N_FIELDS} fields with tabs between them, but this one has "
            f"{n_fields}. Mend it, or correct `format`.",
            b"\n" + line + b"\n",
        )
    return b""  # a range such as 1-2, or an empty node such as 8.1


def _sentence(rows: list[list[bytes]], source: Source) -> bytes:
    """The sentence's tokens. Their labels go to the source's."""
    ids, words, lemmas, classes, _, _, given_heads, given_relations, *_ = zip(*rows, strict=True)
    tokens = list(map(token, words, lemmas) if source.shard.lemmas else map(token, words))
    text = b"".join(tokens)
    kept = [word for word, found in enumerate(tokens) if found]
    if n_tokens(text) > len(kept):  # a split word: its dependents hang on its last piece
        kept = [word for word in kept for _ in range(n_tokens(tokens[word]))]
    tags = [_TAG_NUMBERS.get(name, 0) for name in classes]
    labels, relations = source.labels, list(map(_relation, given_relations))
    if not any(relations):  # a tagger without a parser may still fill in heads
        labels.add_unparsed([tags[word] for word in kept])
        return text
    heads = _heads(ids, given_heads, relations)
    heads, relations = among(kept, *as_universal(heads, relations, [TAGS[tag] for tag in tags]))
    labels.tags += [tags[word] for word in kept]
    labels.heads += [0 if head == NO_HEAD else head - word for word, head in enumerate(heads)]
    labels.relations += relations
    return text


@lru_cache(1 << 12)
def _relation(name: bytes) -> str:
    return "" if name.strip() == b"_" else name.strip().decode(errors="replace")


def _heads(ids: Sequence[bytes], given: Sequence[bytes], relations: list[str]) -> list[int]:
    places = {name: word for word, name in enumerate(ids)}
    if len(places) < len(ids):
        word = next(places[name] for word, name in enumerate(ids) if places[name] != word)
        raise _BadWord(word, f"the sentence already has a word {ids[word].decode()}")
    places[b"0"] = NO_HEAD
    heads: list[int] = []
    for name, relation in zip(given, relations, strict=True):
        head = places.get(name) if relation else NO_HEAD
        if head is None:
            raise _BadWord(
                len(heads),
                f"the head {name.decode(errors='replace')!r:.40} is neither 0 nor the number of "
                f"one of the sentence's {len(ids)} words",
            )
        heads.append(head)
    if (lost := in_a_circle(heads)) is not None:
        raise _BadWord(lost, "this word's heads lead back to it, and never to the root")
    return heads


def _located(error: _BadWord, lines: list[bytes]) -> BadText:
    """The same line may be right in another sentence, so the whole sentence is looked for."""
    word, problem = error.args
    word_lines = [at for at, line in enumerate(lines) if line.partition(b"\t")[0].isdigit()]
    return BadText(
        f"{problem}. Mend it, or put _ in the sentence's seventh and eighth fields.",
        b"\n".join([b"", *lines, b""]),
        word_lines[word],
    )
