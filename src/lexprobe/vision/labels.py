"""Which word each image shows, and which images a visual space uses."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from lexprobe.data.files import ARCHIVE_SUFFIX, is_clutter, read_members
from lexprobe.runtime.errors import UserError
from lexprobe.study.images import ImageSettings, ImageSource, Labelling
from lexprobe.vision.collections import find_collections, is_archive, is_image

# As in `3_earth`, `dog2`, `dog_01b`, `dog (2)` and `dog - Copy`.
_NUMBERING = re.compile(r"^\d+[\s_-]+|(?>[\s_-]*\d+[a-z]?|\s*\(\d+\)|( -)? copy)+$", re.IGNORECASE)
_CODEPOINT = re.compile(
    r"(?:emoji_u|u\+?)?(10[0-9a-f]{4}|[0-9a-f]{4,5})(?:[_-]fe0f)?", re.IGNORECASE
)


class Picture(NamedTuple):
    word: str
    lot: int
    """A random number that depends on the seed, the word and the file's own name alone."""
    file: str
    member: str
    """Its name in the archive `file`; empty for a file of its own."""
    collection: str
    """Its data set, or `path`."""

    @property
    def name(self) -> str:
        return _printable(f"{self.file}:{self.member}" if self.member else self.file)


def choose_pictures(settings: ImageSettings) -> dict[str, list[Picture]]:
    """The images of each word, with the words in order and their images by lot."""
    rename = {as_word(label): word for label, word in settings.rename.items()}
    by_word: dict[str, list[Picture]] = {}
    for source in find_collections(settings):
        own = {as_word(label): word for label, word in source.rename.items()}
        # The user's names also replace those that the catalogue gives.
        own = {label: rename.get(word, word) for label, word in own.items()}
        for word, base, file, member in _labelled(source, own | rename):
            if word and (settings.compounds or not re.search("[_-]", word)):
                digest = hashlib.sha256(os.fsencode(f"{settings.seed} {word} {base}")).digest()
                picture = Picture(word, int.from_bytes(digest[:8]), file, member, source.name)
                by_word.setdefault(word, []).append(picture)
    if not by_word:
        raise UserError(
            f"No image of {', '.join([*settings.path, *settings.dataset])} is left with a label. "
            "Check that it holds images, and the settings `label`, `skip` and `compounds`."
        )
    return {word: sorted(by_word[word])[: settings.per_word] for word in sorted(by_word)}


def as_word(label: str) -> str:
    """Lower case and NFC, with `_` between the words of a compound, as in word2vec's files."""
    folded = unicodedata.normalize("NFC", _printable(label).lower())
    return "_".join(folded.replace("_", " ").split())


def _labelled(
    source: ImageSource, rename: Mapping[str, str]
) -> Iterator[tuple[str, str, str, str]]:
    """Each image's word, or an empty one, with its own name, its file and its member."""
    found = [(*os.path.split(place), file, member) for place, file, member in _places(source.path)]
    start = len(_common({folder for folder, *_ in found}))
    patterns = [f"*/{pattern}" for pattern in source.skip]
    kept = [
        (folder, base, file, member)
        for folder, base, file, member in found
        if not any(fnmatchcase(f"/{folder[start:]}/{base}", pattern) for pattern in patterns)
    ]
    top = _common({folder for folder, *_ in kept})
    for folder, base, file, member in kept:
        rule = source.label if source.label != "auto" else "name" if folder == top else "folder"
        written = folder.rpartition("/")[2] if rule == "folder" else base.rpartition(".")[0]
        label = as_word(_read_label(written, rule))
        yield as_word(rename.get(as_word(written)) or rename.get(label, label)), base, file, member


def _places(files: list[str]) -> Iterator[tuple[str, str, str]]:
    """Where each image would lie if every archive were a folder; its file; and its member."""
    for file in files:
        place = os.path.normpath(Path(file).absolute())
        if not is_archive(file):
            yield place, file, ""
            continue
        folder = ARCHIVE_SUFFIX.sub("", place)
        names = dict.fromkeys(name for name, _ in read_members(Path(file), lambda _: False, 0))
        for name in names:
            if is_image(name) and not is_clutter(name):
                yield os.path.normpath(f"{folder}/{name}"), file, name


def _common(folders: set[str]) -> str:
    return os.path.commonpath(list(folders)) if folders else ""


def _read_label(written: str, rule: Labelling) -> str:
    if rule == "codepoint":  # a sequence, such as a flag or a skin tone, has no name
        code = _CODEPOINT.fullmatch(written)
        return unicodedata.name(chr(int(code[1], 16)), "") if code else ""
    return written if rule == "folder" else _NUMBERING.sub("", written) or written


def _printable(name: str) -> str:
    return os.fsencode(name).decode(errors="backslashreplace")
