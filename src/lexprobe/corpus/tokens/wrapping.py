"""Whether a text has a sentence or a paragraph on each line, or is hard-wrapped."""

import re
import unicodedata
from collections import Counter
from itertools import accumulate, pairwise
from typing import NamedTuple

SAMPLE_BYTES = 1 << 16

_NARROWEST_MARGIN, _WIDEST_MARGIN = 28, 200
_LONGEST_WORD = 20
_STOPS = ".!?…。！？।॥؟۔։።"
_CLOSING = " \"'”’“‘»«›‹)]」』）_*"
_AFTER_STOP = re.compile(f"[{_STOPS}][{re.escape(_CLOSING)}]*+(?<![.])(\\w)")
_AFTER_BLANK_LINE = re.compile(r"(?:\A|\n\r?\n)\W{0,9}(\w)")


class _LineEnd(NamedTuple):
    """Two lines with no blank one between them."""

    before: str
    after: str


def has_whole_lines(sample: bytes) -> bool:
    """Judge by the start of a text. Lines are whole units unless they show signs of wrapping.

    Lines count by their length, so that a table of contents does not outvote the prose.
    """
    text = sample.decode(errors="ignore")
    lines = [line.rstrip() for line in text.strip().splitlines()]
    if sum(len(line) for line in lines if len(line) > _WIDEST_MARGIN) > len(text) / 2:
        return True
    pairs = list(pairwise(lines))
    if not (ends := [_LineEnd(*pair) for pair in dict.fromkeys(pairs) if all(pair)]):
        return True
    total = _length(ends)
    if _length([end for end in ends if _is_one_word(end.before)]) > 0.9 * total:
        return False
    unfinished = [end for end in ends if end.before.rstrip(_CLOSING)[-1:] not in _STOPS]
    if _length(unfinished) < 0.4 * total:
        return True

    margin = _margin(ends)
    # Typists and typesetters do not fill each line exactly.
    full = _length([end for end in unfinished if _reach(end) > 0.9 * margin]) / _length(unfinished)
    if n_stops := sum(map(text.count, _STOPS)):  # sentences end, but not where lines do
        if n_stops >= len(pairs) / 10 and full > 0.7:
            return False
        openings = _AFTER_STOP.findall(text) + _AFTER_BLANK_LINE.findall(text)
        if sum(map(str.isupper, openings)) > max(len(openings) / 2, len(pairs) / 10):
            continued = [end for end in unfinished if end.after.lstrip()[0].islower()]
            return _length(continued) < total / 2

    if full < 0.8 or _end_by_their_words(ends):
        return True
    is_exact = max(len(end.before) for end in ends) < min(map(_reach, ends))
    if len(pairs) > 3 * len(ends) and all(map(all, pairs)):  # the same few lines again and again
        return not (is_exact and (len(ends) > 3 or _joins_inside_a_line(ends[0], text)))
    is_wide = sum(_is_wide(end.before) for end in ends) > len(ends) / 2
    return margin * (1 + is_wide) < _NARROWEST_MARGIN and not (is_exact and len(ends) >= 10)


def _length(ends: list[_LineEnd]) -> int:
    return sum(len(end.before) for end in ends)


def _margin(ends: list[_LineEnd]) -> int:
    """The length of line that nine tenths of the text stay within."""
    lengths = sorted(len(end.before) for end in ends)
    most = 0.9 * sum(lengths)
    return next(n for n, so_far in zip(lengths, accumulate(lengths), strict=True) if so_far >= most)


def _reach(end: _LineEnd) -> int:
    """How long the line would be with one more word."""
    word = end.after.split(maxsplit=1)[0]
    is_unspaced = len(word) > _LONGEST_WORD or (word == end.after and _is_wide(word))
    return len(end.before) + 1 + (1 if is_unspaced else len(word))


def _end_by_their_words(ends: list[_LineEnd]) -> bool:
    """A margin cuts after `the` as readily as after any word, and after no fixed number of them."""
    lines = [end.before.split() for end in ends]
    n_words = {len(words) for words in lines}
    if len(lines) >= 10 and len(n_words) == 1 and n_words != {1}:
        return len({len(end.before) for end in ends}) > 1
    counts = Counter(word for words in lines for word in words)
    commonest, n_tokens, total = set(), 0, counts.total()
    for word, count in counts.most_common():
        if count == 1 or n_tokens >= total / 5:
            break
        commonest.add(word)
        n_tokens += count
    expected = len(lines) * n_tokens / total
    return expected >= 4 and sum(words[-1] in commonest for words in lines) < expected / 5


def _joins_inside_a_line(end: _LineEnd, text: str) -> bool:
    return f"{end.before.split()[-1]} {end.after.split()[0]}" in text


def _is_one_word(line: str) -> bool:
    return len(line) <= _LONGEST_WORD and " " not in line and not _is_wide(line)


def _is_wide(text: str) -> bool:
    """As Chinese and Japanese are, whose characters take two columns."""
    return unicodedata.east_asian_width(text[-1]) in "WF"
