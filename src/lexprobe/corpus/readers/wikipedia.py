"""Wikipedia's articles, from MediaWiki XML dumps or from WikiExtractor's output."""

import re
from collections.abc import Collection, Iterator
from xml.etree import ElementTree

from lexprobe.corpus.files.formats import OPENINGS, BadText
from lexprobe.corpus.readers.content import MAX_RECORD_BYTES, Content
from lexprobe.corpus.readers.records import read_json_lines
from lexprobe.corpus.readers.wikitext import ENGLISH_NAMESPACES, strip_leftovers, strip_markup
from lexprobe.corpus.tokens.characters import END_OF_DOCUMENT, END_OF_PARAGRAPH

_END = b"</page>"
_FILES_AND_CATEGORIES = re.compile(r'<namespace key="(?:-2|6|14)"[^<>]*>([^<>]+)<')
_REDIRECT = re.compile(r"\s*#redirect", re.IGNORECASE)
_DOC_TAG = re.compile(rb"<(?:doc [^\n]*|/doc)>")
# What stands for mathematics and code. Apart, each is found by its fixed start, which is fast.
_PLACEHOLDERS = re.compile(rb"formula_\d+"), re.compile(rb"codice_\d+")


def read_dump(content: Content) -> Iterator[bytes]:
    """The title and prose of each article's last revision."""
    if not OPENINGS["mediawiki"].match(content.head):
        raise BadText("this is not a MediaWiki XML dump. Correct `format`, or leave the file out.")
    local_names = _FILES_AND_CATEGORIES.findall(content.head.decode(errors="ignore"))
    namespaces = ENGLISH_NAMESPACES | {name.lower().encode() for name in local_names}
    held, has_pages = bytearray(), False
    for block in content.blocks:
        held += block
        if _END in held[-len(block) - len(_END) :]:
            *pages, rest = bytes(held).split(_END)
            held, has_pages = bytearray(rest), True
            yield b"".join(_article(page, namespaces) for page in pages)
        if len(held) > MAX_RECORD_BYTES:
            raise BadText(
                f"a page is over the limit of {MAX_RECORD_BYTES >> 20} MB. "
                "Use the pages-articles dump, which has no histories."
            )
    must_close = has_pages and content.piece.end is None and b"<mediawiki" in content.head
    if b"<page>" in held or (must_close and b"</mediawiki>" not in held):
        raise BadText("the dump is cut short. Download or copy it again.")


def _article(xml: bytes, namespaces: Collection[bytes]) -> bytes:
    # From the tag on: nothing before it can declare entities.
    xml = xml[max(0, xml.find(b"<page>")) :]
    try:
        page = ElementTree.fromstring(xml + _END)
    except ElementTree.ParseError as error:
        problem = f"the page that starts here is not valid XML ({error}). Download the dump again."
        raise BadText(problem, xml[:200]) from None
    text = page.findtext("revision[last()]/text", "")
    if page.findtext("ns", "0") != "0" or page.find("redirect") is not None:
        return b""
    if _REDIRECT.match(text):
        return b""
    prose = page.findtext("title", "").encode() + strip_markup(text.encode(), namespaces)
    return prose.replace(b"\n", END_OF_PARAGRAPH) + END_OF_DOCUMENT


def read_extracted(content: Content) -> Iterator[bytes]:
    """As `<doc>` elements or as JSON. Each line is a paragraph."""
    opening = content.head.lstrip()
    if opening.startswith(b"{"):
        yield from map(_clean, read_json_lines(content, "text"))
    elif opening.startswith(b"<doc") or not opening:
        yield from (_clean(_DOC_TAG.sub(END_OF_DOCUMENT, text)) for text in content.whole_lines())
    else:
        raise BadText("this is not WikiExtractor's output. Correct `format`, or leave it out.")


def _clean(text: bytes) -> bytes:
    for placeholder in _PLACEHOLDERS:
        text = placeholder.sub(b" ", text)
    return strip_leftovers(text).replace(b"\n", END_OF_PARAGRAPH)
