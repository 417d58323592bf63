"""What every public function does: check its plain arguments, and word messages for Python."""

import functools
import inspect
import math
import numbers
import os
import re
import reprlib
from annotationlib import Format
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from logging import LogRecord
from pathlib import Path

from lexprobe.api import on_command_line
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.progress import log

type StrPath = str | os.PathLike[str]

MISSING_WORDS_SHOWN = 100

# The layers below name a setting as a study file has it, and `hint` adds the shell's form.
_HINT = re.compile(r"`(\w+): (.*?)` \(on the command line, `--set \1=.*?`\)")
_SETTING = re.compile(r"`(\w+): ([^`]+)`")
_OPTIONS = {
    r"--unpickle \(in a study[^)]*\)": "`unpickle=True`",
    r"--(compose|learner|model) ([\w-]+)": r"`\1='\2'`",
    r"--phrases (results/\S*>)": r"`phrases='\1'`",
    r"--set (weights)=([\d.,]*\d)": r"`\1=[\2]`",
    r"--(phrases|type|prefix|suffix)\b": r"`\1`",
    r"--words FILE": "`word_list`",
    r"(lines_end_sentences)=true": r"\1=True",
    r"\b(merge|match|weights)=none": r"\1='none'",
}


def public[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Its errors and warnings name keyword arguments, unless the command line is the caller."""

    @functools.wraps(function)
    def call(*args: P.args, **keywords: P.kwargs) -> R:
        if on_command_line.get():
            return function(*args, **keywords)
        try:
            with reworded(_for_python):
                return function(*args, **keywords)
        except UserError as error:  # a notebook would show every frame above the message
            raise error.with_traceback(None) from None
        except OSError as error:
            raise UserError(str(error)) from error

    # Some of its types are imported only for type checkers, and cannot be looked up.
    vars(call)["__signature__"] = inspect.signature(function, annotation_format=Format.STRING)
    return call


@contextmanager
def reworded(reword: Callable[[str], str]) -> Iterator[None]:
    """Pass the block's `UserError` and its lines for the log through `reword`."""

    def reword_record(record: LogRecord) -> bool:
        record.msg, record.args = reword(record.getMessage()), ()
        return True

    log.addFilter(reword_record)
    try:
        yield
    except UserError as error:
        error.args = (reword(str(error)),)
        raise
    finally:
        log.removeFilter(reword_record)


def _for_python(message: str) -> str:
    message = _SETTING.sub(_as_keyword, _HINT.sub(_as_keyword, message))
    for option, keyword in _OPTIONS.items():
        message = re.sub(f"(?<![\\w-]){option}", keyword, message)
    return message


def _as_keyword(setting: re.Match[str]) -> str:
    import yaml

    key, written = setting.groups()
    if re.fullmatch(r"true|false|0|[1-9]\d*", written):
        return f"`{key}={written.capitalize()}`"
    try:
        return f"`{key}={yaml.load(written, yaml.BaseLoader)!r}`"
    except yaml.YAMLError:
        return setting[0]


def wrong_type(name: str, value: object, wanted: str) -> UserError:
    return UserError(f"`{name}` has the type {type(value).__name__}. Give {wanted}.")


def as_path(name: str, path: object) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise wrong_type(name, path, "a path")
    return Path(os.path.expanduser(path))  # noqa: PTH111, as that raises for an unknown user


def as_count(name: str, count: object, most: float = float("inf")) -> int:
    if isinstance(count, bool) or not isinstance(count, numbers.Integral) or int(count) < 1:
        raise UserError(f"{name}={reprlib.repr(count)}: give a whole number of 1 or more.")
    if int(count) > most:
        raise UserError(f"{name}={count}: give at most {most}.")
    return int(count)


def thread_count(threads: int | None) -> int:
    from lexprobe.runtime.threads import available_threads  # which short commands do without

    return available_threads() if threads is None else as_count("threads", threads, 4096)


def as_words(source: str, words: object) -> list[str]:
    """One word, or any list of them. A DataFrame is none: it would give its columns' names."""
    if isinstance(words, str):
        return [str(words)]
    if not isinstance(words, Iterable) or isinstance(words, bytes) or hasattr(words, "columns"):
        raise wrong_type(source, words, "a list of words")
    listed = list(words)
    for position, word in enumerate(listed):
        if not isinstance(word, str):
            is_lost = isinstance(word, float) and math.isnan(word)
            raise UserError(
                f"{source}: the word at position {position} is {reprlib.repr(word)}, which is not "
                "text. Give each word as a string."
                + " pandas keeps `null` as a word with `keep_default_na=False`."
                * is_lost
            )
    return list(map(str, listed))  # NumPy's strings have another repr


def is_list(items: object) -> bool:
    """Whether it gives its items in an order of its own."""
    is_other = isinstance(items, str | bytes | Mapping | set | frozenset)
    return isinstance(items, Iterable) and not is_other and not hasattr(items, "columns")


def log_missing(words: Sequence[str], what: str) -> None:
    if words:
        more = ", ..." if len(words) > MISSING_WORDS_SHOWN else ""
        shown = ", ".join(words[:MISSING_WORDS_SHOWN])
        log.warning("No vector for %d of the %s: %s%s", len(words), what, shown, more)
