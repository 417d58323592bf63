"""Formats with one document per record: JSON Lines, Parquet and the GCIDE dictionary."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from lexprobe.corpus.files.formats import BadText, not_unicode
from lexprobe.corpus.readers.content import Content
from lexprobe.corpus.tokens.characters import END_OF_DOCUMENT, END_OF_PARAGRAPH
from lexprobe.runtime.errors import suggest

_ROWS_AT_ONCE = 256
_EDITORS_NOTE = re.compile(r"\[[^\[\]]*\]")  # [1913 Webster], [Obs.]


def read_json_lines(content: Content, field: str | None = None) -> Iterator[bytes]:
    field = field or content.shard.text_field
    for lines in content.whole_lines():
        yield _documents(_json_text(line, field) for line in lines.split(b"\n") if line.strip())


def read_parquet(content: Content) -> Iterator[bytes]:
    """A piece has the row groups that start in its range of bytes."""
    import pyarrow as pa
    from pyarrow import parquet

    field, piece = content.shard.text_field, content.piece
    try:
        with (
            Path(piece.path).open("rb") as stream,
            parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False) as file,
        ):
            if field not in (names := file.schema_arrow.names):
                raise BadText(
                    f"there is no column '{field}'. Set `text_field`. {suggest(field, names)}"
                )
            for group in range(file.num_row_groups):
                if piece.has(file.metadata.row_group(group).column(0).data_page_offset):
                    for rows in file.iter_batches(_ROWS_AT_ONCE, [group], [field], False):
                        yield _documents(_text(text, field) for text in rows[0].to_pylist())
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise BadText(f"this is not a whole Parquet file ({error}). Copy it again.") from None


def read_gcide(content: Content) -> Iterator[bytes]:
    """An entry is a document. Each quotation is a paragraph, as is the headword with each sense."""
    entries = json.loads(b"".join(content.blocks)).values()
    yield _documents(
        END_OF_PARAGRAPH.decode().join(
            " ".join(_EDITORS_NOTE.sub(" ", paragraph).split())
            for use in entry["pos"]
            for sense in use["definitions"]
            for paragraph in (f"{entry['entry']}: {sense['text']}", *sense["examples"])
        )
        for entry in entries
    )


def _documents(texts: Iterable[str]) -> bytes:
    # JSON can hold half of a surrogate pair, which is no character.
    return b"".join(text.encode(errors="replace") + b"\n" + END_OF_DOCUMENT for text in texts)


def _json_text(line: bytes, field: str) -> str:
    near = b"\n" + line + b"\n"
    try:
        record = json.loads(line.decode())
    except UnicodeDecodeError as error:
        raise not_unicode(line, error.start) from None
    except ValueError, RecursionError:
        record = None
    if not isinstance(record, dict):
        raise BadText(
            "this line is not one whole JSON object. Save one object per line, or copy the file "
            "again if it is cut short.",
            near,
        )
    if field not in record:
        problem = f"there is no field '{field}'. Set `text_field`. {suggest(field, record)}"
        raise BadText(problem, near)
    return _text(record[field], field, near)


def _text(value: Any, field: str, near: bytes = b"") -> str:
    if value is None or isinstance(value, str):
        return value or ""
    raise BadText(f"'{field}' holds {value!r:.40}, which is not text. Correct `text_field`.", near)
