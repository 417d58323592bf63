"""The formats of corpora: how each is recognised, where it may be cut, and who reads it."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from lexprobe.corpus.files.openings import PARQUET_MAGIC, TAGGED_OPENINGS, is_named_conllu
from lexprobe.corpus.files.pieces import Layout
from lexprobe.corpus.files.source import BadText, Source
from lexprobe.corpus.readers import delimited, mediawiki, records, wikiextractor
from lexprobe.data.text import refuse_web_page


class Reader(NamedTuple):
    read: Callable[[Source], Iterable[bytes]]
    """Gives UTF-8 text with the marks of `characters`."""
    cut: re.Pattern[bytes] | None
    """A file may be cut at the end of a match. None if it must be read whole."""
    tokenised: bool = False
    """Its text is tokens with tabs between them, to be taken as they are."""
    may_wrap: bool = False
    """Nothing in the format says whether the end of a line ends anything else."""


_LINE_END = re.compile(rb"\n")
# After white space and before something else, the tokeniser has nothing to remember.
_BETWEEN_WORDS = re.compile(rb"[ \n](?=[^\0- \xc2\xe1-\xe3])")

PLAIN_READERS: dict[Layout, Reader] = {
    "text": Reader(lambda source: source.blocks, _BETWEEN_WORDS, may_wrap=True),
    "wikiextractor": Reader(wikiextractor.read, _LINE_END),
    "mediawiki": Reader(mediawiki.read, re.compile(rb"(?=<page>)")),
    "jsonl": Reader(records.read_json_lines, _LINE_END, may_wrap=True),
    "csv": Reader(delimited.read, None, may_wrap=True),
    "parquet": Reader(records.read_parquet, None, may_wrap=True),
    "gcide": Reader(records.read_gcide, None),
}


_OPENINGS: dict[Layout, re.Pattern[bytes]] = {
    "wikiextractor": re.compile(wikiextractor.OPENING),
    "mediawiki": re.compile(mediawiki.OPENING),
    "jsonl": re.compile(rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:'),
    **TAGGED_OPENINGS,
}
# Files that would pass for plain text, and fill the vocabulary with their tags.
_MARKED_UP = {
    "XML or HTML, but no MediaWiki dump": re.compile(
        rb"\s*<(\?xml\s|!--|!DOCTYPE\s|[\w:]+\s+[\w:]+=[\"']|(\w+)>(?s:.*)</\2>)"
    ),
    "RTF": re.compile(rb"\{\\rtf"),
    "a JSON list": re.compile(rb'\s*\[\s*"([^"\\\n]|\\.)*+"\s*,\s*"'),
    "a word and its tags on each line, but neither CoNLL-U nor COCA's layout": re.compile(
        rb"(\s*+\S++(\t\S++)++\r?\n){20}"
    ),
    "tagged text, as in `cats/NNS`": re.compile(rb"(\s*+(?>\S+[/_][^\s/_]{1,12}\s)){20}"),
}


def recognise(head: bytes, name: str) -> Layout:
    """The format of a file that starts with `head`."""
    if head.startswith(PARQUET_MAGIC):
        return "parquet"
    is_named_table = delimited.NAME.search(name) is not None
    for layout, opening in _OPENINGS.items():
        # Other tables than COCA's have a column `textID`.
        if opening.match(head) and not (is_named_table and layout == "coca"):
            return layout
    refuse_web_page(name, head)
    if is_named_table:
        return "csv"
    for what, opening in _MARKED_UP.items():
        if opening.match(head):
            raise BadText(
                f"this is {what}. Save its text alone, or set `format: text` to take the markup "
                "for words."
            )
    if ".jsonl" in name[-10:].lower():
        return "jsonl"
    if is_named_conllu(name):
        return "conllu"
    return "csv" if delimited.has_columns(head) else "text"
