"""What the catalogue records about a data set."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class File:
    """`size` is in bytes on disk; `sha256` is that of the content, after any decompression.

    Each of `mirrors` is one way to download it: URLs whose contents are joined in order.
    `other_sha256` is the same table with other line ends.
    """

    name: str
    size: int
    sha256: str
    mirrors: tuple[tuple[str, ...], ...] = ()
    other_sha256: str | None = None


@dataclass(frozen=True, kw_only=True)
class Dataset:
    """`folder` is under $LEXPROBE_DATA or the cache, or inside the installed `package`.

    With a `pattern`, whatever matches it in the folder is the data set, and `files` describes the
    copy behind the documented results. `format` is a corpus's format. `advice` says how to get a
    data set that cannot be downloaded.
    """

    kind: Literal["ratings", "corpus", "benchmark", "images"]
    description: str
    folder: str
    files: tuple[File, ...] = ()
    publisher: str
    terms: str
    citation: str
    format: Literal["text", "wikiextractor", "gcide"] | None = None
    package: str | None = None
    pattern: str | None = None
    advice: str | None = None

    @property
    def downloadable(self) -> bool:
        return bool(self.files) and all(file.mirrors for file in self.files)


@dataclass(frozen=True, kw_only=True)
class BenchmarkSet(Dataset):
    """`tasks` are the kinds of benchmark that it serves. A study takes the first by default."""

    kind: Literal["benchmark"] = "benchmark"
    tasks: tuple[str, ...]


def github(repository: str, commit: str, *paths: str) -> tuple[str, ...]:
    return tuple(f"https://raw.githubusercontent.com/{repository}/{commit}/{p}" for p in paths)
