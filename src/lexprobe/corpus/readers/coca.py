"""COCA's full text: word/lemma/PoS in three, four or five columns, and linear text."""

import codecs
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import cast

from lexprobe.corpus.annotation import TAGS
from lexprobe.corpus.files.formats import BadText, is_side_file
from lexprobe.corpus.readers.content import Content
from lexprobe.corpus.tokens.characters import (
    END_OF_DOCUMENT,
    END_OF_PARAGRAPH,
    END_OF_SENTENCE,
    n_tokens,
    token,
)
from lexprobe.runtime.errors import UserError

# From COCA's CLAWS7 tags to Universal Dependencies' word classes. The longest start that a tag has
# decides. CLAWS does not tell the auxiliaries `be`, `do` and `have` from the full verbs.
_STARTS = {
    "ADJ": "j da md",
    "ADP": "i rp",
    "ADV": "r",
    "AUX": "vb vd vh vm",
    "CCONJ": "cc",
    "DET": "at d",
    "INTJ": "uh",
    "NOUN": "nd nn",
    "NUM": "m",
    "PART": "ge to xx",
    "PRON": "app ex p",
    "PROPN": "np",
    "PUNCT": "y",
    "SCONJ": "bcl cs",
    "VERB": "vv",
}
_CLASSES = {start: TAGS.index(tag) for tag, starts in _STARTS.items() for start in starts.split()}


_TEXT_ID = re.compile(rb"(?:##|@@)(\d+)")
_LINEAR = re.compile(rb"(?m)^\s*(?:##|@@)\d+[ \t][^\t\r\n]* [^\t\r\n]*[^\s]")
_DATABASE = re.compile(rb"\s*(\d+\t\d+\t\d+\s+){3}")
_MARKERS = {
    **dict.fromkeys([b"<p>", b"<P>", b"<h>", b"<H>", b"#"], END_OF_PARAGRAPH),
    **dict.fromkeys([b".", b"!", b"?"], END_OF_SENTENCE),
    b"q!": b"",
}
_MARKER_STARTS = frozenset(b"@#<.!?q")

_Row = tuple[bytes, bytes, bytes]  # word, lemma and tag


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """The files mix UTF-8 with stray bytes of Windows-1252."""
    fault = cast(UnicodeDecodeError, error)
    return fault.object[fault.start : fault.end].decode("cp1252", "ignore"), fault.end


codecs.register_error("lexprobe-cp1252", _as_windows_1252)


def read(content: Content) -> Iterator[bytes]:
    if is_side_file(content.name) or not content.head.strip():
        return
    if _DATABASE.match(content.head):
        raise BadText("this is COCA's database format. Use its word/lemma/PoS files.")
    first_id = _TEXT_ID.search(content.head)
    is_linear = _LINEAR.search(content.head) is not None
    if first_id:
        layout = "linear" if is_linear else "wlp"
        content.notes[f"coca {layout} {first_id[1].decode()}"] = content.name
    rows = _linear_rows(content) if is_linear else _tagged_rows(content)
    masks = 0
    for batch in rows:
        text: list[bytes] = []
        tags: list[int] = []
        for word, lemma, tag in batch:
            masks = masks + 1 if word == b"@" else 0
            may_mark = word[0] in _MARKER_STARTS
            if may_mark and (masks > 1 or _TEXT_ID.fullmatch(word)):
                text.append(END_OF_DOCUMENT)  # the only break that every `boundary` stops at
            elif may_mark and word in _MARKERS:
                text.append(_MARKERS[word])
            else:
                text.append(token(word, lemma))
                if not is_linear:
                    tags += [_universal_tag(tag)] * n_tokens(text[-1])
        content.labels.add(tags)
        yield b"".join(text)


def refuse_repeated_texts(notes: Mapping[str, str]) -> None:
    """COCA is sold in several formats at once, and reading two would count each text twice."""
    for note, name in notes.items():
        if note.startswith("coca linear") and (other := notes.get(note.replace("linear", "wlp"))):
            raise UserError(
                f"{name} and {other} are the same COCA texts in two formats. "
                "Make `path` name the word/lemma/PoS files alone."
            )


def _blocks_of_lines(content: Content) -> Iterator[list[bytes]]:
    for block in content.whole_lines():
        text = block.decode(errors="lexprobe-cp1252").encode()
        yield text.translate(None, b"\0\x1a").split(b"\n")


def _linear_rows(content: Content) -> Iterator[Iterable[_Row]]:
    for lines in _blocks_of_lines(content):
        texts = (line for line in lines if line != b"textID\ttext")
        yield ((word, b"", b"") for text in texts for word in text.split())


def _tagged_rows(content: Content) -> Iterator[Iterable[_Row]]:
    """Rows go by the first one's columns: trailing tabs may be missing, or one too many."""
    column, text_id, lemmas = None, b"", content.shard.lemmas
    for lines in _blocks_of_lines(content):
        rows = []
        for line in lines:
            if column is None:
                if not line.strip(b" \t-") or line.startswith(b"textID\t"):
                    continue
                column = _word_column(line)
            fields = line.split(b"\t")
            if len(fields) <= column or not fields[column]:
                continue
            if column and fields[0] != text_id:
                text_id = fields[0]
                rows.append((b"##0", b"", b""))
            fields += (b"", b"")
            rows.append((fields[column], fields[column + 1] if lemmas else b"", fields[column + 2]))
        yield rows


def _word_column(line: bytes) -> int:
    fields = line.split(b"\t")
    for column, field in enumerate(fields[:3]):
        if _TEXT_ID.fullmatch(field.strip()):
            return column
    n_fields = len(line.rstrip().split(b"\t"))
    if n_fields in (3, 4, 5) and all(field.isdigit() for field in fields[: n_fields - 3]):
        return n_fields - 3
    raise BadText(
        "this is neither COCA's word/lemma/PoS nor its linear text. "
        "Correct `format`, or leave the file out.",
        b"\n" + line + b"\n",
    )


@lru_cache(1 << 14)
def _universal_tag(tag: bytes) -> int:
    """A place in `TAGS`. Of alternatives, as in `vvd_jj`, the first is the likeliest."""
    name = tag.strip().decode(errors="ignore").lower()
    return next((_CLASSES[name[:size]] for size in (3, 2, 1) if name[:size] in _CLASSES), 0)
