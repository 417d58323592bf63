"""WikiExtractor's output, as `<doc>` elements or as JSON. Each line is a paragraph."""

import re
from collections.abc import Iterator

from lexprobe.corpus.files.source import BadText, Source
from lexprobe.corpus.readers.records import json_texts
from lexprobe.corpus.readers.wikitext import strip_leftovers
from lexprobe.corpus.tokens.characters import END_OF_DOCUMENT, END_OF_PARAGRAPH

OPENING = rb'\s*(<doc id=|\{(?=[^\n]*"url": ?"[^"\n]*curid=)(?=[^\n]*"title":))'

_DOC_TAG = re.compile(rb"<(?:doc [^\n]*|/doc)>")
# What stands for mathematics and code. Apart, each is found by its fixed start, which is fast.
_PLACEHOLDERS = re.compile(rb"formula_\d+"), re.compile(rb"codice_\d+")


def read(source: Source) -> Iterator[bytes]:
    opening = source.head.lstrip()
    if opening.startswith(b"{"):
        yield from map(_clean, json_texts(source, "text"))
    elif opening.startswith(b"<doc") or not opening:
        yield from (_clean(_DOC_TAG.sub(END_OF_DOCUMENT, text)) for text in source.whole_lines())
    else:
        raise BadText("this is not WikiExtractor's output. Correct `format`, or leave it out.")


def _clean(text: bytes) -> bytes:
    for placeholder in _PLACEHOLDERS:
        text = placeholder.sub(b" ", text)
    return strip_leftovers(text).replace(b"\n", END_OF_PARAGRAPH)
