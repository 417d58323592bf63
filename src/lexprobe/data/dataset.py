"""What the catalogue records about a data set."""

from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple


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


class Commit(NamedTuple):
    """A fixed state of a repository on GitHub."""

    repository: str
    sha: str

    def urls(self, *paths: str) -> tuple[str, ...]:
        root = f"https://raw.githubusercontent.com/{self.repository}/{self.sha}"
        return tuple(f"{root}/{path}" for path in paths)

    def file(self, path: str, size: int, sha256: str) -> File:
        return File(path.rpartition("/")[2], size, sha256, (self.urls(path),))


@dataclass(frozen=True, kw_only=True)
class Dataset:
    """`folder`, by default its name, is under $LEXPROBE_DATA or the cache, or inside `package`.

    With a `pattern`, whatever matches it in the folder is the data set, and `files` describes the
    copy behind the documented results. `format` is a corpus's format. `tasks` are the kinds of
    benchmark that it serves, of which a study takes the first by default. `advice` says how to get
    a data set that cannot be downloaded.
    """

    kind: Literal["ratings", "corpus", "benchmark", "images"]
    description: str
    folder: str = ""
    files: tuple[File, ...] = ()
    publisher: str
    terms: str
    citation: str
    format: Literal["text", "wikiextractor", "gcide"] | None = None
    tasks: tuple[str, ...] = ()
    package: str | None = None
    pattern: str | None = None
    advice: str | None = None

    @property
    def downloadable(self) -> bool:
        return bool(self.files) and all(file.mirrors for file in self.files)


benchmark = partial(Dataset, kind="benchmark")
