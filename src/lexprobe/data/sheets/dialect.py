"""Whether a text is a table, and what separates its cells."""

import csv
import io
import re
from collections import Counter
from itertools import islice

SAMPLE_ROWS = 50
LONGEST_LABEL = 40

_SAMPLE_CHARACTERS = 100_000
_AS_IN_PROSE = re.compile(r"[,;](?:[\"'”’»«_)]* |--|—)")
# Any stretch but a short number. Apostrophes would pass for quotation marks, and the time to detect
# a dialect grows with the square of a cell's length.
_TEXT = re.compile(r'(?<![^,;\t|"\n])(?![-+\d. ]{1,99}+(?![^,;\t|"\n]))[^,;\t|"\n]++')


def detect_delimiter(text: str) -> str:
    """From the start of a table whose lines end in line feeds."""
    from clevercsv import Detector  # slow to import

    lines_at_start = _TEXT.sub("text", text[:_SAMPLE_CHARACTERS]).split("\n")
    start = islice(filter(str.strip, lines_at_start), 100)
    dialect = Detector().detect("\n".join(start), delimiters=[",", ";", "\t", "|"])
    return (dialect.delimiter if dialect else None) or ","


def has_columns(head: bytes) -> bool:
    """Is this the start of a table, whatever the file's name?

    Most rows have as many cells, and a column holds short ones, such as ids, dates or labels.
    """
    text = _AS_IN_PROSE.sub(" ", head.decode(errors="ignore"))
    for delimiter in filter(text.__contains__, "\t,;|"):
        rows = set(map(tuple, first_rows(text, delimiter)))
        widths = Counter(len(row) for row in rows if len(row) - row.count("") > 1)
        for width, n_rows in widths.items():
            if n_rows >= max(3, 0.8 * len(rows)):
                columns = zip(*(row for row in rows if len(row) == width), strict=True)
                if any(0 < max(map(len, column)) <= LONGEST_LABEL for column in columns):
                    return True
    return False


def first_rows(text: str, delimiter: str) -> list[list[str]]:
    """The first rows that hold anything. The last may be cut short."""
    lines = io.StringIO(text[:_SAMPLE_CHARACTERS], newline=None)
    rows = islice(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), SAMPLE_ROWS)
    return [cells for row in rows if any(cells := [cell.strip() for cell in row])]
