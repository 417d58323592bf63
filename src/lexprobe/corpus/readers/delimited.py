"""CSV and TSV: each cell of the column `text_field` is a document."""

import csv
from collections.abc import Iterator
from itertools import islice

from lexprobe.corpus.characters import END_OF_DOCUMENT
from lexprobe.corpus.source import MAX_RECORD_BYTES, BadText, Source, not_unicode
from lexprobe.data.dialect import detect_delimiter
from lexprobe.runtime.errors import suggest

_MAX_LINES_ABOVE_HEADER = 20


def read(source: Source) -> Iterator[bytes]:
    usual_limit = csv.field_size_limit(MAX_RECORD_BYTES)
    try:
        yield from _documents(source)
    finally:
        csv.field_size_limit(usual_limit)


def _documents(source: Source) -> Iterator[bytes]:
    lines = _lines(source)
    if (header := _header(lines, source.shard.text_field)) is None:
        return
    n_above, delimiter, column, width = header
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    n_read = 0
    try:
        for row in reader:
            if "".join(row[width:]).strip():
                raise csv.Error(f"it has {len(row)} cells, and the header {width}")
            yield "".join(row[column : column + 1]).encode() + b"\n" + END_OF_DOCUMENT
            n_read = reader.line_num
    except csv.Error as error:
        raise BadText(
            f"the row at line {n_above + n_read + 1} cannot be read ({error}). Put each text in "
            'quotes and write each " inside it twice, or copy the file again if it is cut short.'
        ) from None


def _header(lines: Iterator[str], field: str) -> tuple[int, str, int, int] | None:
    """Takes lines up to the header. Gives their number, its delimiter, the column and the width.

    The header alone tells the delimiter, since texts are full of commas.
    """
    widest: list[str] = []
    for number, line in enumerate(islice(lines, _MAX_LINES_ABOVE_HEADER + 1), 1):
        start = line[:10_000]
        delimiter = detect_delimiter(start)
        cells = next(csv.reader([start], delimiter=delimiter, skipinitialspace=True), [])
        names = [cell.strip() for cell in cells]
        found = [at for at, name in enumerate(names) if name.casefold() == field.casefold()]
        if len(found) > 1:
            raise BadText(f"{len(found)} columns are named '{field}'. Rename all but the text's.")
        if found:
            return number, delimiter, found[0], len(names)
        widest = max(widest, [name[:40] for name in names if name], key=len)
    if widest:
        raise BadText(f"there is no column '{field}'. Set `text_field`. {suggest(field, widest)}")
    return None


def _lines(source: Source) -> Iterator[str]:
    for block in source.whole_lines():
        try:
            yield from (f"{line}\n" for line in block.decode().split("\n")[:-1])
        except UnicodeDecodeError as error:
            raise not_unicode(block, error.start) from None
