"""Where the words and numbers stand in a table of vectors, as R, pandas or a spreadsheet saves it.

A CSV library would cut every row into cells, while most rows are only asked for their word.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median_high, mode

from lexprobe.runtime.errors import UserError
from lexprobe.spaces.files.collect import shown

Line = tuple[int, bytes]
Cells = Sequence[bytes]

_SEPARATORS = (b"\t", b" ", b";", b",")  # the earlier one wins a tie
_PADDING = b"\t ;,\r\n"
_ROWS_TO_TELL = 16  # from the top of the file, and as many from further down
_FEWEST_TO_COUNT = 5
_LONGEST_COUNT_BY_CHANCE = 8
# CSV doubles a quotation mark inside a cell, and R's write.table puts a backslash before it.
_QUOTED = rb'"(?:[^"]|"")*+"|"(?:\\"|[^"])*+"'
_NUMBER = re.compile(rb'"?[-+]?(\d+(\.\d*|,\d+)?|[.,]\d+)([eE][-+]?\d+)?"?')
_NO_VALUE = re.compile(rb'"?([-+]?(na|nan|inf))?"?', re.IGNORECASE)
_COMMA = re.compile(rb'("[-+]?\d+),')
_THOUSANDS = re.compile(rb'"?-?[1-9]\d{0,2}(,\d{3})+"?')
_NAME_FOR_WORDS = re.compile(rb"(word|term|token|lemma|name|label|index)s?|0|", re.IGNORECASE)


@dataclass(frozen=True)
class VectorTable:
    """`row` matches a line and has the groups `word` and `values`."""

    dim: int
    header: bytes | None
    separator: bytes
    row: re.Pattern[bytes]
    has_decimal_commas: bool

    def rows(self, lines: list[Line]) -> list[Line]:
        """Without empty rows, and without the header, which joined files repeat."""
        return [line for line in lines if line[1].rstrip(_PADDING) not in (b"", self.header)]

    def word(self, text: bytes) -> bytes:
        found = self.row.match(text)
        return _unquote(found["word"]) if found else b""

    def split(self, text: bytes) -> tuple[bytes, bytes]:
        """The word, and its numbers with decimal points and with white space between them."""
        if not (found := self.row.match(text)):
            return b"", b""
        values = found["values"]
        if self.has_decimal_commas:
            is_also_separator = self.separator == b","  # then such a number is in quotation marks
            values = (
                _COMMA.sub(rb"\1.", values) if is_also_separator else values.replace(b",", b".")
            )
        return _unquote(found["word"]), values.translate(
            bytes.maketrans(self.separator, b" "), b'"'
        )


def find_table(path: Path, lines: list[Line]) -> VectorTable | None:
    """The layout of a file that starts with these lines, or None if it is GloVe's."""
    texts = [text for _, text in lines if text.strip(_PADDING)]
    if not texts:
        return None
    top, further = texts[1 : 1 + _ROWS_TO_TELL] or texts, texts[1 + _ROWS_TO_TELL :]
    body = top + further[:: 1 + len(further) // _ROWS_TO_TELL]  # a sorted file opens with numerals
    separator = max(_SEPARATORS, key=lambda mark: _count_numbers(top[-3:], mark))
    rows = [_cells(text, separator) for text in body]
    width = mode(map(len, rows))
    columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
    word = _word_column(columns)
    names = _cells(texts[0], separator)
    if len(names) == width - 1:
        names.insert(0, b"")
    if len(names) == width:
        names = [_unquote(name) for name in names]
    values = _value_columns(columns, word, names[0])
    numbers = [cell for at in values for cell in columns[at]]
    if not any(map(_NUMBER.fullmatch, numbers)):
        return None
    has_header = len(names) == width and _is_header(path, names, word, values, numbers, separator)
    has_commas = _has_decimal_commas(numbers, separator)
    is_bare = word == 0 and not (texts[0].startswith(b'"') and all(map(_is_quoted, columns[0])))
    is_plain = separator.isspace() and not (has_header or has_commas)
    if is_plain and (is_bare or _are_phrases(columns[:word])):
        return None
    _check_columns(path, columns, names if has_header else [b""] * width, word, values)
    header = texts[0].rstrip(_PADDING) if has_header else None
    row = _row_pattern(separator, word, values)
    return VectorTable(len(values), header, separator, row, has_commas)


def _cell_pattern(separator: bytes) -> tuple[bytes, bytes]:
    """What matches a cell, and what matches the gap between two."""
    if separator == b" ":
        return rb"(?:%b)(?!\S)|\S++" % _QUOTED, rb"\s++"
    return rb" *(?:%b)(?=%b|\s*\Z)|[^%b]*+" % (_QUOTED, separator, separator), separator


def _cells(text: bytes, separator: bytes) -> list[bytes]:
    cell, gap = _cell_pattern(separator)
    found = re.findall(rb"(%b)%b" % (cell, gap), text.rstrip(separator + b" \r\n") + separator)
    return [one.strip() for one in found]


def _row_pattern(separator: bytes, word: int, values: range) -> re.Pattern[bytes]:
    cell, gap = _cell_pattern(separator)
    entry, start = cell, b""
    if separator == b" " and values.start != word + 2:  # a bare phrase runs up to the first value
        piece = rb"(?!(?:%b|%b)(?!\S))\S++" % (_NUMBER.pattern, _NO_VALUE.pattern)
        entry, start = rb"(?:%b)(?: %b)*+" % (cell, piece), rb"\s*+"

    def skip(n_cells: int) -> bytes:
        return rb"(?:(?>%b)%b){%d}" % (cell, gap, n_cells)

    if word < values.start:
        parts = (skip(word), entry, gap, skip(values.start - word - 1))
        row = rb"%b(?P<word>(?>%b))(?:%b|\Z)%b(?P<values>.*)" % parts
    else:
        row = rb"%b(?P<values>%b)(?P<word>%b)" % (skip(values.start), skip(len(values)), entry)
    return re.compile(start + row, re.DOTALL | re.IGNORECASE)


def _count_numbers(texts: list[bytes], separator: bytes) -> int:
    rows = (_cells(text, separator) for text in texts)
    return median_high(sum(bool(_NUMBER.fullmatch(cell)) for cell in row) for row in rows)


def _count_texts(cells: Cells) -> int:
    return sum(not (_NUMBER.fullmatch(cell) or _NO_VALUE.fullmatch(cell)) for cell in cells)


def _word_column(columns: Sequence[Cells]) -> int:
    texts = [*map(_count_texts, columns)]
    if any(texts):
        return texts.index(max(texts))
    quoted = [at for at, column in enumerate(columns) if _is_quoted(column[0])]
    return quoted[-1] if 0 < len(quoted) < len(columns) else 0


def _value_columns(columns: Sequence[Cells], word: int, first_name: bytes) -> range:
    """Those after the words. If the words come last, those after any row numbers."""
    if word < len(columns) - 1:  # R repeats the words if they name the rows too
        return range(word + 1 + (columns[word + 1] == columns[word]), len(columns))
    return range(int(not first_name or _counts_rows(columns[0])), word)


def _counts_up(cells: Cells) -> bool:
    digits = [cell.strip(b'"') for cell in cells]
    return any(digits == [b"%d" % (first + at) for at in range(len(cells))] for first in (0, 1))


def _counts_rows(column: Cells) -> bool:
    """Row numbers rise, and have gaps where rows were filtered out."""
    numbers = [float(cell.strip(b'"')) for cell in column if cell.strip(b'"').isdigit()]
    return len(numbers) == len(column) >= _FEWEST_TO_COUNT and numbers == sorted(set(numbers))


def _are_phrases(before_words: Sequence[Cells]) -> bool:
    return any(map(_count_texts, before_words))


def _is_header(
    path: Path, first: Cells, word: int, values: range, numbers: Cells, separator: bytes
) -> bool:
    """Whether the first row names or numbers the columns, above these `numbers`."""
    names, is_spaced = first[values.start : values.stop], separator.isspace()
    if n_texts := _count_texts(names):
        numerals = [name for name in names if _NUMBER.fullmatch(name)]
        return 2 * n_texts > len(names) or (len(numerals) > 2 and _counts_up(numerals))
    has_fractions = not all(cell.strip(b'"-').isdigit() for cell in numbers)
    if not _counts_up(names) and not _counts_up([first[0], *names]):  # columns may have been picked
        fewest = max(3, len(names) if is_spaced else 0)
        are_numerals = all(map(bytes.isdigit, names)) and len(set(names)) >= fewest
        return are_numerals and has_fractions and bool(_NAME_FOR_WORDS.fullmatch(first[word]))
    if (
        not first[0]
        or (_NAME_FOR_WORDS.fullmatch(first[word]) and (has_fractions or not is_spaced))
        or len(names) > (2 if has_fractions and separator != b" " else _LONGEST_COUNT_BY_CHANCE)
    ):
        return True
    if is_spaced:
        return False
    raise UserError(
        f"{path}: the first row may number the columns or be the vector of {shown(first[word])}. "
        "If it is a header, put `word` in that cell. If not, add a header above it."
    )


def _has_decimal_commas(numbers: Cells, separator: bytes) -> bool:
    if any(b"." in cell for cell in numbers):
        return False
    return separator == b";" or any(b"," in n and not _THOUSANDS.fullmatch(n) for n in numbers)


def _check_columns(
    path: Path, columns: Sequence[Cells], names: Cells, word: int, values: range
) -> None:
    """Refuse a table without words, or with a column that may be no dimension."""
    if all(_NUMBER.fullmatch(cell) and not cell.strip(b'"').isdigit() for cell in columns[word]):
        raise UserError(f"{path} has no column of words. Put them in its first column.")
    numbered = {at for at in values if names[at][-1:].isdigit()}
    whole = [at for at in values if all(cell.isdigit() for cell in columns[at])]
    counts = [at for at in whole if len(whole) < len(values) / 2 and max(map(len, columns[at])) > 1]
    for at, column in enumerate(columns):
        if at not in values:
            is_odd = column != columns[word] and not all(c.strip(b'"').isdigit() for c in column)
        elif 2 * _count_texts(column) > len(column):
            is_odd = True
        else:
            is_odd = at not in numbered and (
                2 * len(numbered) > len(values) or _counts_rows(column) or at in counts
            )
        if is_odd:
            name = f" ({shown(names[at])})" if names[at] else ""
            raise UserError(
                f"{path}: column {at + 1}{name}, which holds {shown(column[0])}, does not look "
                f"like a dimension, and column {word + 1} holds the words. Remove one of the two. "
                "If it is a dimension, give it a name that ends in a number, such as V1."
            )


def _is_quoted(cell: bytes) -> bool:
    return len(cell) > 1 and cell[0] == cell[-1] == ord('"')


def _unquote(cell: bytes) -> bytes:
    cell = cell.strip()
    if not _is_quoted(cell):
        return cell
    inner = cell[1:-1]
    return inner.replace(b'\\"' if b'"' in inner.replace(b'""', b"") else b'""', b'"')
