"""A corpus's plain text as passages for a parser: short, free of markup, in files of even size."""

import codecs
import io
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from lexprobe.corpus.files.formats import not_unicode
from lexprobe.corpus.files.pieces import Extraction
from lexprobe.corpus.parsing.plan import BATCH_WORDS, NEW_DOCUMENT, NEW_PARAGRAPH, RUNS_ON
from lexprobe.corpus.readers.reading import PLAIN_READERS, Enough, Reading, TextKind
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.files import staged

MAX_PASSAGE_CHARACTERS = 10_000

_ENDS = re.compile("([\n\x85\u2028\u2029\x1c])")
_SPACES = re.compile(r"[\s\0-\x1f]{2,}|[^\S ]|[\0-\x1f]")
_WORD = re.compile(r"[^\W_]\S*")
# spaCy's tokeniser takes marks off one at a time, in time that grows with their square.
_MANY_MARKS = re.compile(r"((?:[^\w ]|_){12})(?:[^\w ]|_)+")
# Where to cut a long paragraph, best first. Each matches up to the last such place.
_CUTS = (re.compile(r".*(?:\w\w\w[.!?…][\"'”’)]* |[。！？।॥])"), re.compile(".* "))


def extract_passages(extraction: Extraction, out: Path) -> None:
    """Write the folder `out`, of files numbered from 0.

    Each line is a mark and a passage, and a blank line ends a batch. Batches and files are fixed
    by the text alone, so a passage is parsed among the same others however much is extracted.
    """
    with staged(out) as folder:
        folder.mkdir()
        batches = _Batches(folder, extraction)
        cutter = Cutter(batches.add, by_line=extraction.by_line)
        with suppress(Enough):
            for shard in extraction.shards:
                Reading(shard, PLAIN_READERS, folder, cutter.feed).read(shard.pieces)
            batches.write()
        if not batches.n_words:
            corpus = extraction.shards[0].spans[0].path
            raise UserError(f"The corpus {corpus} holds no words. Check `path` and `format`.")


class Cutter:
    """Gives `take` each passage's mark and text, however the stream is cut into blocks.

    A passage is a paragraph, or a line if `by_line`, or as much of one as the limit allows.
    If `by_line` is None, a whole line is a paragraph.
    """

    def __init__(self, take: Callable[[str, str], None], *, by_line: bool | None) -> None:
        self._take, self._by_line = take, by_line
        self._decoder = io.IncrementalNewlineDecoder(
            codecs.getincrementaldecoder("utf-8")(), translate=True
        )
        self._text, self._mark, self._line_is_blank = "", NEW_DOCUMENT, True

    def feed(self, block: bytes, kind: TextKind = "running") -> None:
        lines_are_paragraphs = self._by_line is None and kind == "whole lines"
        try:
            *ended, rest = _ENDS.split(self._decoder.decode(block))
        except UnicodeDecodeError as error:
            raise not_unicode(error.object, error.start) from None
        for text, end in zip(ended[::2], ended[1::2], strict=True):
            self._add(text + " ")
            ends_paragraph = self._line_is_blank or lines_are_paragraphs or end == "\u2029"
            if ends_paragraph or self._by_line or end == "\x1c":
                self._give(self._text)
                self._text = ""
            if end == "\x1c":
                self._mark = NEW_DOCUMENT
            elif ends_paragraph and self._mark == RUNS_ON:
                self._mark = NEW_PARAGRAPH
            self._line_is_blank = True
        self._add(rest)

    def _add(self, text: str) -> None:
        text = _SPACES.sub(" ", text)
        self._line_is_blank &= not text.strip()
        text, start = self._text + (text if self._text[-1:].strip() else text.lstrip()), 0
        while len(text) > (limit := start + MAX_PASSAGE_CHARACTERS):
            cuts = (found.end() for cut in _CUTS if (found := cut.match(text, start, limit)))
            end = next(cuts, limit)
            self._give(text[start:end])
            start = end
        self._text = text[start:]

    def _give(self, text: str) -> None:
        if _WORD.search(text):
            self._take(self._mark, _MANY_MARKS.sub(r"\1", text.strip()))
            self._mark = RUNS_ON


class _Batches:
    """Words are counted between spaces. A tokeniser finds as many at least."""

    def __init__(self, folder: Path, extraction: Extraction) -> None:
        self.n_words = 0
        self._folder, self._extraction = folder, extraction
        self._lines: list[str] = []
        self._n_waiting = 0

    def add(self, mark: str, passage: str) -> None:
        self._lines.append(f"{mark}{passage}\n")
        self._n_waiting += len(_WORD.findall(passage))
        if self._n_waiting >= BATCH_WORDS:
            self.write()
            if self._extraction.enough and self.n_words >= self._extraction.enough:
                raise Enough

    def write(self) -> None:
        if self._lines:
            path = self._folder / str(self.n_words // self._extraction.file_words)
            with path.open("ab") as file:
                file.write("".join([*self._lines, "\n"]).encode())
        self.n_words += self._n_waiting
        self._lines, self._n_waiting = [], 0
