"""Corpora, by name, by path, or as lists of texts or of tokens.

A list is written to a working file, so that the readers of files check it and cut it into words.
"""

import json
import os
import re
import reprlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lexprobe.api import on_command_line
from lexprobe.api.calls import StrPath, as_words, is_list, reworded, wrong_type
from lexprobe.api.data import names_among
from lexprobe.api.settings import Section
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.progress import log
from lexprobe.runtime.scratch import scratch_folder
from lexprobe.study.corpora import CorpusSettings

type CorpusLike = StrPath | Iterable[StrPath] | Iterable[Iterable[str]]

_LIKE_A_PATH = re.compile(
    r"(?!\w+://)[!-~]*(\w/|/\w|\*\.|/\*)[!-~]*"  # a folder or a glob, but no address on the web
    r"|.*\.(txt|csv|tsv|jsonl?|xml|conllu|parquet|zip|tar|gz|bz2|xz|zst)",
    re.IGNORECASE,
)
_LONGEST_PATH = 1024
_LONGEST_SENTENCE = 10_000  # tokens; the reader of CoNLL-U has a limit
_HOW_TO_TELL = "To leave no doubt, give files as `pathlib.Path`, or texts as lists of tokens."


@contextmanager
def corpus_section(corpus: CorpusLike, name: str = "corpus") -> Iterator[Section]:
    """The settings that say where the corpus is. They hold while the block runs."""
    items = corpus_items(corpus, name)
    if isinstance(corpus, str) or on_command_line.get() or _are_paths(items, name):
        yield Section(CorpusSettings, _source(items))
        return
    are_texts = isinstance(items[0], str)
    for position, item in enumerate(items):
        if not (isinstance(item, str) if are_texts else is_list(item)):
            raise UserError(
                f"`{name}`: item {position} is {reprlib.repr(item)}. Give only strings, only lists "
                "of tokens, or only paths. pandas drops missing texts with `dropna()`."
            )
    with scratch_folder() as folder:
        file = folder / "texts"
        with file.open("w", encoding="utf-8", errors="replace") as out:
            out.writelines(_as_records(items) if are_texts else _as_conllu(items, name))
        given = {"path": [str(file)], "format": "jsonl" if are_texts else "conllu"}
        defaults = {} if are_texts else {"boundary": "document"}
        with reworded(lambda message: message.replace(str(file), f"the list of texts ({name})")):
            yield Section(CorpusSettings, given, ["format", "text_field", "encoding"], defaults)


def corpus_items(corpus: Any, name: str) -> list[Any]:
    is_sentence = isinstance(corpus, str) and len(corpus.split()) > 3
    if is_sentence and not (on_command_line.get() or _is_path(corpus)):
        raise UserError(
            f"`{name}`: there is no file {reprlib.repr(corpus)}. If it is a text, put it in a list."
        )
    if isinstance(corpus, str | os.PathLike):
        return [corpus]
    if not is_list(corpus):
        raise wrong_type(name, corpus, "a path, a catalogue name, or a list of texts or of tokens")
    if not (items := list(corpus)):
        raise UserError(f"`{name}` is empty. Give some texts or paths.")
    return items


def _source(items: Sequence[StrPath]) -> dict[str, list[str]]:
    names = names_among(items, "corpus")
    if names and len(names) < len(items):
        raise UserError(
            f"'{names[0]}' is a catalogue name, and cannot be mixed with paths. "
            "Give its files instead: `lexprobe data list` shows their folder."
        )
    return {"dataset" if names else "path": [os.fspath(item) for item in items]}


def _is_path(item: object) -> bool:
    """Also one that is misspelt, so that it is reported and not taken for a text."""
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    if len(item) > _LONGEST_PATH or not re.search(r"\w", item):
        return False
    return bool(
        _LIKE_A_PATH.fullmatch(item) or names_among([item], "corpus") or Path(item).exists()
    )


def _are_paths(items: list[Any], name: str) -> bool:
    """Strings may be paths or texts. A list that could be either is refused, or warned of."""
    paths = list(filter(_is_path, items))
    if len(paths) == len(items):
        return True
    if 2 * len(paths) >= len(items) or not all(isinstance(path, str) for path in paths):
        other = next(item for item in items if not _is_path(item))
        raise UserError(
            f"`{name}`: {reprlib.repr(os.fspath(paths[0]))} looks like a path, but there is no "
            f"file {reprlib.repr(other)}. {_HOW_TO_TELL}"
        )
    if all(isinstance(item, str) and item.isascii() and len(item.split()) < 2 for item in items):
        raise UserError(
            f"`{name}`: no string has more than one word, and not all are files: "
            f"{reprlib.repr(items)}. If they are the tokens of one text, put them in a further "
            "list. If they are paths, check their spelling."
        )
    if paths:
        message = "`%s` is read as texts, although %r looks like a path. %s"
        log.warning(message, name, paths[0], _HOW_TO_TELL)
    return False


def _as_records(texts: list[str]) -> Iterator[str]:
    return (json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in texts)


def _as_conllu(texts: list[Any], name: str) -> Iterator[str]:
    """The one format whose tokens are taken as they are."""
    for position, tokens in enumerate(texts):
        yield "# newdoc\n"
        number = 0
        for token in as_words(f"`{name}`, item {position}", tokens):
            number += 1
            yield f"{number}\t{' '.join(token.split()) or '_'}\t_\t_\t_\t_\t_\t_\t_\t_\n"
            if token in (".", "!", "?") or number == _LONGEST_SENTENCE:
                number = 0
                yield "\n"
        yield "\n"
