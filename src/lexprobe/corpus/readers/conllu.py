"""CoNLL-U: its syntactic words or their lemmas, their tags and parses, a sentence as a line."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

import numpy as np
from numpy import uint64 as index

from lexprobe.corpus.annotation import TAGS
from lexprobe.corpus.files.formats import BadText
from lexprobe.corpus.readers.content import Content
from lexprobe.corpus.tokens.characters import (
    END_OF_DOCUMENT,
    END_OF_PARAGRAPH,
    END_OF_SENTENCE,
    n_tokens,
    token,
)
from lexprobe.corpus.tokens.type_table import TypeTable, padded
from lexprobe.corpus.trees.dependencies import Trees, as_universal
from lexprobe.corpus.trees.tree_rules import NO_HEAD, find_circle
from lexprobe.kernels.jit import lean_kernel
from lexprobe.runtime.arrays import Bools, Bytes, Int32s, Ints

MAX_SENTENCE_WORDS = 100_000

N_FIELDS = 10
ID, FORM, LEMMA, UPOS, HEAD, DEPREL = 0, 1, 2, 3, 6, 7
LARGEST_NUMBER = 10**9
# A line's row has the start of each field, and then these.
_END, _ID_NUMBER, _HEAD_NUMBER = range(N_FIELDS, N_FIELDS + 3)

_BYTES_AT_ONCE = 1 << 22  # Python looks once at each distinct word of so many
_PARSER = re.compile(rb"# parser = (.*)")  # as `annotate` opens its files
_TAG_NUMBERS = {name.encode(): number for number, name in enumerate(TAGS)}
_TAG_NUMBERS[b"CONJ"] = TAGS.index("CCONJ")  # its name in UD version 1
# With a mark on both sides, two line ends never make a blank line.
_END_OF_LINE = END_OF_SENTENCE + b"\n" + END_OF_SENTENCE


class _BadWord(Exception):
    """Its arguments are the word's place, and the problem."""


def read(content: Content) -> Iterator[bytes]:
    is_first_file = content.piece.path == content.shard.pieces[0].path
    if is_first_file and (parser := _PARSER.match(content.head)):
        content.notes["parser"] = parser[1].decode(errors="replace").strip()
    blocks: list[bytes] = []
    n_held = 0  # bytes of a sentence that may go on
    for block in chain(content.whole_lines(), [b""]):
        blocks.append(block)
        if not block or sum(map(len, blocks)) >= max(_BYTES_AT_ONCE, 2 * n_held):
            text, rest = _sentences(Lines(b"".join(blocks)), content, is_last=not block)
            blocks, n_held = [rest], len(rest)
            yield text


def _sentences(lines: Lines, content: Content, *, is_last: bool) -> tuple[bytes, bytes]:
    """The text of the sentences that are sure to be whole, and the lines after them."""
    words, others = np.flatnonzero(lines.ids >= 0), np.flatnonzero(lines.ids < 0)
    marks = list(map(_mark, lines.whole(others)))
    texts, opens = np.full(len(lines.ids), b"", object), lines.ids == 1
    texts[others], opens[others] = np.array(marks, object), list(map(bool, marks))
    firsts = np.flatnonzero(np.diff(np.cumsum(opens)[words], prepend=-1))
    bounds = np.append(firsts, len(words))
    if not len(words):
        return b"".join(marks), b""
    # For each sentence, its first line and the one that ends it.
    starts, ends = words[firsts], np.append(np.flatnonzero(opens), len(opens))
    ends = ends[np.searchsorted(ends, starts, side="right")]
    for start in starts[ends - starts > MAX_SENTENCE_WORDS]:
        raise BadText(
            f"the sentence that starts here is over the limit of {MAX_SENTENCE_WORDS:,} "
            "lines. End each sentence with a blank line.",
            _near(lines, start, start + 100),
        )
    rest = b""
    if not is_last and ends[-1] == len(opens):
        rest, texts = lines.text[lines.starts[starts[-1]] :], texts[: starts[-1]]
        words, bounds = words[: firsts[-1]], firsts

    last_field = LEMMA if content.shard.lemmas else FORM
    spellings, numbers = lines.distinct(words, FORM, last_field)
    tokens = list(map(_token, spellings))
    texts[words] = np.array(tokens, object)[numbers]
    copies = np.array(list(map(n_tokens, tokens)), np.int64)[numbers]
    try:
        trees = as_universal(_trees(lines, words, bounds), bounds, copies)
    except _BadWord as error:
        # The same line may be right in another sentence, so the whole sentence is looked for.
        word, problem = error.args
        sentence = np.searchsorted(bounds, word, side="right") - 1
        raise BadText(
            f"{problem}. Mend it, or put _ in the sentence's seventh and eighth fields.",
            _near(lines, starts[sentence], ends[sentence] + 1),
            int(words[word] - starts[sentence]),
        ) from None
    offsets = np.where(trees.heads == NO_HEAD, 0, trees.heads - np.arange(len(trees.heads)))
    content.labels.add(trees.tags, offsets, trees.relations, trees.names)
    return b"".join(texts.tolist()), rest


@lru_cache(1 << 18)
def _token(spelling: bytes) -> bytes:
    return token(*spelling.split(b"\t"))


def _mark(line: bytes) -> bytes:
    """What a line that is no word ends."""
    if line.startswith(b"#"):
        comment = line[1:].lstrip()
        if comment.startswith(b"newdoc"):
            return END_OF_DOCUMENT
        return END_OF_PARAGRAPH + END_OF_SENTENCE if comment.startswith(b"newpar") else b""
    if not line.strip():
        return _END_OF_LINE
    if (n_fields := line.rstrip().count(b"\t") + 1) != N_FIELDS:
        raise BadText(
            f"a CoNLL-U line has {N_FIELDS} fields with tabs between them, but this one has "
            f"{n_fields}. Mend it, or correct `format`.",
            b"\n" + line + b"\n",
        )
    return b""  # a range such as 1-2, or an empty node such as 8.1


def _trees(lines: Lines, words: Ints, bounds: Ints) -> Trees:
    classes, class_numbers = lines.distinct(words, UPOS, UPOS)
    tags = np.array([_TAG_NUMBERS.get(name, 0) for name in classes], np.int64)[class_numbers]
    given, relations = lines.distinct(words, DEPREL, DEPREL)
    names = [
        "" if name == b"_" else name.decode(errors="replace") for name in map(bytes.strip, given)
    ]
    # A tagger without a parser may still fill in heads.
    is_parsed = np.array(list(map(bool, names)), np.bool_)[relations]
    return Trees(_heads(lines, words, bounds, is_parsed), tags, relations.astype(np.int64), names)


def _heads(lines: Lines, words: Ints, bounds: Ints, is_parsed: Bools) -> Ints:
    """Words are found by their ids, which need not count up."""
    sizes = np.diff(bounds)
    sentences = np.repeat(np.arange(len(sizes)), sizes)
    ids, given = lines.ids[words], lines.heads[words]
    keys, wanted = (sentences * 2 * LARGEST_NUMBER + number for number in (ids, given))
    order = np.argsort(keys, kind="stable")
    ranked = keys[order]
    twins = order[1:][ranked[1:] == ranked[:-1]]
    for word in twins[np.isin(sentences[twins], sentences[is_parsed])] if len(twins) else ():
        raise _BadWord(word, f"the sentence already has a word {ids[word]}")
    has_head = is_parsed & (given != 0)
    found = order[np.searchsorted(ranked[:-1], wanted)]
    for word in np.flatnonzero(has_head & (keys[found] != wanted)):
        name = lines.whole(words[[word]])[0].split(b"\t")[HEAD]
        raise _BadWord(
            word,
            f"the head {name.decode(errors='replace')!r:.40} is neither 0 nor the number of "
            f"one of the sentence's {sizes[sentences[word]]} words",
        )
    heads = np.where(has_head, found, NO_HEAD)
    if (lost := find_circle(heads, np.zeros_like(heads))) != NO_HEAD:
        raise _BadWord(lost, "this word's heads lead back to it, and never to the root")
    return heads


def _near(lines: Lines, start: int, stop: int) -> bytes:
    """The file's end counts as a blank line."""
    found = lines.whole(np.arange(start, min(stop, len(lines.ids))))
    return b"\n".join([b"", *found, b""]) + b"\n" * int(stop > len(lines.ids))


class Lines:
    """Of a text that ends in a line feed. An id is -1 if the line is no word, as is a bad head."""

    def __init__(self, text: bytes) -> None:
        self.text, self._bytes = text, padded(text)
        self._rows = np.empty((np.count_nonzero(self._bytes == 10), _HEAD_NUMBER + 1), np.int64)
        _find_fields(self._bytes, self._rows)
        self.starts = self._rows[:, ID]
        self.ids, self.heads = self._rows[:, _ID_NUMBER], self._rows[:, _HEAD_NUMBER]

    def whole(self, chosen: Ints) -> list[bytes]:
        spans = zip(self.starts[chosen].tolist(), self._rows[chosen, _END].tolist(), strict=True)
        return [self.text[start:end] for start, end in spans]

    def distinct(self, words: Ints, first: int, last: int) -> tuple[list[bytes], Int32s]:
        """The texts that run from field `first` through `last`, and which each word has."""
        starts = self._rows[words, first].astype(np.int32)
        sizes = (self._rows[words, last + 1] - 1 - starts).astype(np.int32)
        table = TypeTable(1 << 10)
        numbers = table.add(self._bytes, starts, sizes)
        return table.lines().split(b"\n")[:-1], numbers


@lean_kernel
def _find_fields(text: Bytes, rows: Ints) -> None:
    position = 0
    for line in range(len(rows)):
        row = index(line)
        start = rows[row, ID] = position
        n_tabs = 0
        while text[index(position)] != 10:
            rows[row, index(min(n_tabs + 1, _END))] = position + 1  # stays if this byte is a tab
            n_tabs += text[index(position)] == 9
            position += 1
        end = rows[row, _END] = position
        position += 1
        while end > start and _is_space(text[end - 1]):
            end -= 1
            n_tabs -= text[end] == 9
        rows[row, _ID_NUMBER] = rows[row, _HEAD_NUMBER] = -1
        if n_tabs == N_FIELDS - 1:
            rows[row, _ID_NUMBER] = _number(text, start, rows[row, FORM] - 1)
            rows[row, _HEAD_NUMBER] = _number(text, rows[row, HEAD], rows[row, DEPREL] - 1)


@lean_kernel
def _number(text: Bytes, start: int, stop: int) -> int:
    number = 0 if stop > start else -1
    for position in range(start, stop):
        digit = np.int64(text[index(position)]) - 48
        if not 0 <= digit <= 9:
            return -1
        number = min(10 * number + int(digit), LARGEST_NUMBER)
    return number


@lean_kernel
def _is_space(byte: int) -> bool:
    return byte == 32 or 9 <= byte <= 13
