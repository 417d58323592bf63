"""What separates the cells of a text table."""

import re
from itertools import islice

# Any stretch but a short number. Apostrophes would pass for quotation marks, and the time to detect
# a dialect grows with the square of a cell's length.
_TEXT = re.compile(r'(?<![^,;\t|"\n])(?![-+\d. ]{1,99}+(?![^,;\t|"\n]))[^,;\t|"\n]++')


def detect_delimiter(text: str) -> str:
    """From the start of a table whose lines end in line feeds."""
    from clevercsv import Detector  # slow to import

    lines_at_start = _TEXT.sub("text", text[:100_000]).split("\n")
    start = islice(filter(str.strip, lines_at_start), 100)
    dialect = Detector().detect("\n".join(start), delimiters=[",", ";", "\t", "|"])
    return (dialect.delimiter if dialect else None) or ","
