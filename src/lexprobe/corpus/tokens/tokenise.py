"""From a stream of UTF-8 to type ids and breaks, however the stream is cut into blocks."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from lexprobe.corpus.files.formats import BadText, not_unicode
from lexprobe.corpus.tokens import characters, scan
from lexprobe.corpus.tokens.type_table import TypeTable, padded
from lexprobe.corpus.tokens.word_breaks import ELIDING_LANGUAGES, cut
from lexprobe.runtime.arrays import Bytes, Int32s

_STEP = 1 << 18  # what a step reads and writes stays in the processor's cache


class Tokeniser:
    """Ids are places in `types`, which holds tokens as written. A negative id is a break."""

    def __init__(self, language: str | None = None, *, segment: bool = False) -> None:
        self.types = TypeTable()
        self._language, self._segment = language, segment
        self._gap = np.zeros(4, np.int64)
        self._unfinished = b""
        self._starts = np.empty(_STEP + 8, np.int32)
        self._sizes = np.empty(_STEP + 8, np.int32)

    @property
    def pending_break(self) -> int:
        """The flags of what has ended since the last token. The next token will bring them out."""
        return int(self._gap[0])

    def feed(self, text: bytes, classes: Bytes = characters.RUNNING_TEXT) -> Iterator[Int32s]:
        """The entries that `text` completes. A token is complete once something follows it."""
        for first in range(0, len(text), _STEP):
            yield from self._scan(self._unfinished + text[first : first + _STEP], classes)

    def _scan(self, text: bytes, classes: Bytes) -> Iterator[Int32s]:
        array, cursor = padded(text), np.zeros(4, np.int64)
        while True:
            n_entries = scan.find_tokens(
                array, classes, self._gap, cursor, self._starts, self._sizes
            )
            position, cause, place, code_point = cursor.tolist()
            if len(text) > characters.MAX_TOKEN_BYTES:
                # Only the token carried over from the last step can be this long.
                _check_length(text, int(self._sizes[:n_entries].max(initial=place - position)))
            if n_entries:
                starts, sizes = self._starts[:n_entries], self._sizes[:n_entries]
                is_running = classes is characters.RUNNING_TEXT
                if is_running and (self._segment or self._language in ELIDING_LANGUAGES):
                    starts, sizes = self._cut_further(text, starts, sizes)
                yield self.types.add(array, starts, sizes)
            if cause == characters.INVALID:
                raise not_unicode(text, place)
            if cause == characters.UNFINISHED:
                self._unfinished = text[position:]
                return
            characters.learn_around(code_point)

    def _cut_further(self, text: bytes, starts: Int32s, sizes: Int32s) -> tuple[Int32s, Int32s]:
        """The entries with each token replaced by its words. Python sees only the likely ones."""
        array = np.frombuffer(text, np.uint8)
        # The first bytes of apostrophes, and of the letters of all scripts without spaces.
        cues = np.flatnonzero((array == ord("'")) | (array == 0xCA) | (array >= 0xE0))
        tokens = np.flatnonzero(sizes > 0)
        firsts, ends = starts[tokens], starts[tokens] + sizes[tokens]
        likely = np.searchsorted(cues, firsts) < np.searchsorted(cues, ends)
        spans = [
            _spans(text[first:end], self._language, self._segment)
            for first, end in zip(firsts[likely].tolist(), ends[likely].tolist(), strict=True)
        ]
        n_spans = np.zeros(len(sizes), np.int64)
        n_spans[tokens[likely]] = list(map(len, spans))
        entry = np.arange(len(sizes)).repeat(np.maximum(n_spans, 1))
        starts, sizes, is_cut = starts[entry], sizes[entry], n_spans[entry] > 0
        flat = np.array([span for own in spans for span in own], np.int32).reshape(-1, 2)
        starts[is_cut] += flat[:, 0]
        sizes[is_cut] = flat[:, 1]
        return starts, sizes


@lru_cache(1 << 16)
def _spans(token: bytes, language: str | None, segment: bool) -> list[tuple[int, int]]:
    """Each word's offset in the token and its size, in bytes."""
    spans, end = [], 0
    for word in map(str.encode, cut(token.decode(), language, segment)):
        start = token.index(word, end)
        spans.append((start, len(word)))
        end = start + len(word)
    return spans


def _check_length(text: bytes, size: int) -> None:
    if size > characters.MAX_TOKEN_BYTES:
        raise BadText(
            f"a token that starts {text[:30].decode(errors='ignore')!r} is over the limit of "
            f"{characters.MAX_TOKEN_BYTES:,} bytes. Put spaces between words, or remove it.",
            text[:200],
        )
