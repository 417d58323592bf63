"""CSV and TSV: each cell of the column `text_field` is a document."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, pairwise, zip_longest
from typing import NamedTuple

from lexprobe.corpus.files.formats import BadText, not_unicode
from lexprobe.corpus.readers.content import MAX_RECORD_BYTES, Content
from lexprobe.corpus.tokens.characters import END_OF_DOCUMENT
from lexprobe.data.sheets.dialect import LONGEST_LABEL, SAMPLE_ROWS, detect_delimiter, first_rows
from lexprobe.runtime.errors import hint, suggest

_MAX_LINES_ABOVE_HEADER = 20
_OPEN_QUOTE = re.compile(r'(?:^|\t)"(?:[^"]|"")*+$')
_IF_NO_TABLE = (
    "If the file is no part of the corpus, leave it out with a glob such as `*.txt`. If it is no "
    f"table, set {hint('format', 'text')}."
)


class _Table(NamedTuple):
    n_lines_above: int
    delimiter: str
    column: int
    width: int


def read(content: Content) -> Iterator[bytes]:
    usual_limit = csv.field_size_limit(MAX_RECORD_BYTES)
    try:
        lines = _lines(content)
        start = list(islice(lines, SAMPLE_ROWS))
        field = content.shard.text_field
        if any(map(str.strip, start)):
            table = _by_name(start, field) or _by_number(start, field)
            yield from _documents(chain(start, lines), table)
    finally:
        csv.field_size_limit(usual_limit)


def _documents(lines: Iterator[str], table: _Table) -> Iterator[bytes]:
    n_above, delimiter, column, width = table
    numbered = islice(enumerate(pairwise(chain(lines, ["\t" * (width - 1)])), 1), n_above, None)
    later_lines = (line for _, (line, _) in numbered)
    for number, (line, following) in numbered:
        try:
            if delimiter == "\t" and _is_a_row(line, following, width):
                row = line[:-1].split("\t")
            else:
                rest = chain([line], later_lines)
                row = next(
                    csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
                )
            if "".join(row[width:]).strip():
                raise csv.Error(f"it has {len(row)} cells, and the header {width}")
        except csv.Error as error:
            raise BadText(
                f"the row at line {number} cannot be read ({error}). Put each text in quotes and "
                f'write each " inside it twice, or copy the file again if it is cut short. '
                f"{_IF_NO_TABLE}"
            ) from None
        yield "".join(row[column : column + 1]).encode() + b"\n" + END_OF_DOCUMENT


def _is_a_row(line: str, following: str, width: int) -> bool:
    """Between tabs, texts are seldom quoted, and a quotation mark may be part of one."""
    if line.count("\t") != width - 1:
        return False
    return following.count("\t") == width - 1 or not _OPEN_QUOTE.search(line)


def _by_name(start: list[str], field: str) -> _Table | None:
    """The header alone tells the delimiter, since texts are full of commas."""
    wanted = field.strip().casefold()
    for at, line in enumerate(start[: _MAX_LINES_ABOVE_HEADER + 1]):
        if wanted not in line.casefold().replace('""', '"'):
            continue
        delimiter = detect_delimiter(line[:10_000])
        names = [cell.casefold() for row in first_rows(line, delimiter) for cell in row]
        if wanted not in names:
            continue
        if wanted.isdecimal():
            if not all(map(str.isdecimal, filter(None, names))) and 0 < int(wanted) <= len(names):
                return None
        elif _is_data(names, first_rows("".join(start[:at]), delimiter)):
            return None
        if (n_found := names.count(wanted)) > 1:
            raise BadText(f"{n_found} columns are named '{field}'. Rename all but the text's.")
        return _Table(at + 1, delimiter, names.index(wanted), len(names))
    return None


def _is_data(cells: list[str], above: list[list[str]]) -> bool:
    """A cell may say `text` too. Its row holds a number or a phrase, below a row as full."""
    has_value = any(cell.isdecimal() or cell.count(" ") > 2 for cell in cells)
    return has_value and any(sum(map(bool, row)) >= sum(map(bool, cells)) for row in above)


def _by_number(start: list[str], field: str) -> _Table:
    """For a table without a header. If `field` is no column's number either, ask."""
    text = "".join(start)
    delimiter = detect_delimiter(text)
    rows = first_rows(text, delimiter) or [[""]]
    width = Counter(map(len, reversed(rows))).most_common(1)[0][0]
    if field.isdecimal() and 0 < int(field) <= width:
        return _Table(0, delimiter, int(field) - 1, width)
    first = next((row for row in rows if sum(map(bool, row)) > width / 2), rows[0])
    columns = list(zip_longest(*rows, fillvalue=""))[: len(first)]
    at = max(range(len(first)), key=lambda at: sum(map(str.isalpha, "".join(columns[at]))))
    is_header = not any(cell.isdecimal() or len(cell) > LONGEST_LABEL for cell in first)
    if is_header and 0 < len(first[at].split()) <= 3 and first.count(first[at]) == 1:
        choice, known = first[at], suggest(field, list(filter(None, first)))
    else:
        choice, known = str(at + 1), f"It starts with {' | '.join(first)!r:.100}."
    raise BadText(
        f"this table has no column '{field}'. {known} Which column holds the text? For the one "
        f"with the most, set {hint('text_field', choice)}. {_IF_NO_TABLE}"
    )


def _lines(content: Content) -> Iterator[str]:
    for block in content.whole_lines():
        try:
            yield from (f"{line}\n" for line in block.decode().split("\n")[:-1])
        except UnicodeDecodeError as error:
            raise not_unicode(block, error.start) from None
