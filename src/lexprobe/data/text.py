"""The one opener of users' files: plain, or compressed with gzip, bzip2, xz or Zstandard."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

from lexprobe.runtime.errors import UserError

MAX_LIST_CHARACTERS = 100_000_000

# Each decompressor has an exception of its own, and which ones are installed varies.
_DECOMPRESSION_MODULES = re.compile(r"gzip|lzma|zlib|zstd|isal")
_WEB_PAGE = re.compile(
    rb"(\xef\xbb\xbf)?(\s|<\?xml[^<>]*>|<!--.*?-->)*+<(!doctype\s+html|(html|head)[\s>])",
    re.IGNORECASE | re.DOTALL,
)
_LFS_POINTER = b"version https://git-lfs"
_SPSS = re.compile(rb"\$FL[23]|.{40}ASCII SPSS PORT FILE", re.DOTALL)
_READERS_IN_R = {
    re.compile(rb"RD[ABX][23]\r?\n"): "get(load(%s))",
    re.compile(rb"[BX]\n[\0\2\3]\0\0|A\r?\n[23]\r?\n\d+\r?\n"): "readRDS(%s)",
}


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    """The decompressed bytes. A missing, cut or damaged file is a `UserError`.

    Compression is known by the suffix or else by the content, so gzip named `.txt` is read.
    """
    if path.is_dir():
        raise UserError(f"{path} is a folder, but a file is needed here. Name a file in it.")
    if not path.exists():
        raise UserError(f"{path} does not exist. Check the path; it starts from {Path.cwd()}.")
    if path.is_fifo():  # most files are opened twice, and a pipe would lose its start
        raise UserError(f"{path} is a pipe, but a file is needed here. Save its content first.")
    from xopen import xopen  # slow to import, for a module that planning a study loads

    try:
        with xopen(path, "rb", threads=0) as stream:
            yield stream
    except Exception as error:
        if not _is_damage(error):
            raise
        raise UserError(
            f"{path} is cut short, damaged or not what its name says ({error}). "
            "Download or copy it again."
        ) from error


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """The decompressed text, without a BOM and with CRLF and CR read as LF."""
    with open_bytes(path) as stream:
        try:
            yield io.TextIOWrapper(stream, "utf-8-sig")
        except UnicodeDecodeError as error:
            near = error.object[max(0, error.start - 20) : error.end + 20]
            shown = near.decode(errors="replace")
            raise UserError(
                f"{path} is not UTF-8 text, near {shown!r}. Save it as UTF-8."
            ) from error


def refuse_web_page(path: Path | str, start: bytes) -> None:
    """Stop if a file's first bytes are what a failed download leaves, such as an HTML page."""
    if start.startswith(_LFS_POINTER):
        raise UserError(f"{path} is a Git LFS pointer. Get the file itself with `git lfs pull`.")
    if _WEB_PAGE.match(start):
        raise UserError(
            f"{path} is a web page, not the data. Open its address in a browser and save the "
            "file itself (on GitHub, the Raw button)."
        )


def refuse_r_and_spss(path: Path, start: bytes) -> None:
    """Stop if a file's first bytes are those of R's or SPSS's own formats."""
    if _SPSS.match(start):
        raise UserError(f"{path} is an SPSS file. In SPSS, save it as CSV in UTF-8.")
    file, csv = (json.dumps(name, ensure_ascii=False) for name in (str(path), f"{path}.csv"))
    for mark, reader in _READERS_IN_R.items():
        if mark.match(start):
            raise UserError(
                f"{path} is a file of R data. In R, save it as CSV: "
                f'write.csv({reader % file}, {csv}, fileEncoding = "UTF-8")'
            )


def _is_damage(error: Exception) -> bool:
    from_bzip2 = type(error) is OSError and error.errno is None
    from_other = _DECOMPRESSION_MODULES.search(type(error).__module__) is not None
    return isinstance(error, EOFError) or from_bzip2 or from_other


def read_word_list(path: Path) -> list[str]:
    """A user's words, one on each line."""
    with open_text(path) as file:
        text = file.read(MAX_LIST_CHARACTERS + 1)
    if len(text) > MAX_LIST_CHARACTERS:
        raise UserError(
            f"{path} is over the limit of {MAX_LIST_CHARACTERS:,} characters for a list of words. "
            "Check that it is the right file, or split it."
        )
    words = [word for line in text.split("\n") if (word := line.strip())]
    refuse_web_page(path, "\n".join(words[:100]).encode())
    if "\0" in text:
        raise UserError(f"{path} holds zero bytes, as UTF-16 does. Save it as UTF-8 text.")
    if not words:
        raise UserError(f"{path} holds no words. Give one on each line.")
    return words
