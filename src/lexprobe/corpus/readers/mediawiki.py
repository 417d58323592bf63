"""MediaWiki XML dumps: the title and prose of each article's last revision."""

import re
from collections.abc import Collection, Iterator
from xml.etree import ElementTree

from lexprobe.corpus.files.source import MAX_RECORD_BYTES, BadText, Source
from lexprobe.corpus.readers.wikitext import ENGLISH_NAMESPACES, strip_markup
from lexprobe.corpus.tokens.characters import END_OF_DOCUMENT, END_OF_PARAGRAPH

OPENING = rb"\s*(<\?xml[^>]*>\s*)?<(mediawiki|page>)"

_END = b"</page>"
_FILES_AND_CATEGORIES = re.compile(r'<namespace key="(?:-2|6|14)"[^<>]*>([^<>]+)<')
_REDIRECT = re.compile(r"\s*#redirect", re.IGNORECASE)


def read(source: Source) -> Iterator[bytes]:
    if not re.match(OPENING, source.head):
        raise BadText("this is not a MediaWiki XML dump. Correct `format`, or leave the file out.")
    local_names = _FILES_AND_CATEGORIES.findall(source.head.decode(errors="ignore"))
    namespaces = ENGLISH_NAMESPACES | {name.lower().encode() for name in local_names}
    held, has_pages = bytearray(), False
    for block in source.blocks:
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
    must_close = has_pages and source.piece.end is None and b"<mediawiki" in source.head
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
