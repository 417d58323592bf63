"""Make and store the space of an entry under a study's `vectors:` key."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lexprobe.corpus.normalise import lookup_forms
from lexprobe.data.ratings import Ratings
from lexprobe.data.text import read_word_list
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.files import check_can_store
from lexprobe.spaces.space import KIND, Space
from lexprobe.study.vectors import VectorsSettings


@dataclass(frozen=True)
class Request:
    """What the function behind each source is given.

    `words` are the words that need vectors, each with the word classes that ratings give it.
    """

    settings: VectorsSettings
    words: dict[str, set[str]]
    parts: Sequence[Path]
    store: Path | None
    threads: int

    def entries(self, normalising: Mapping[str, Any] | None = None) -> set[str] | None:
        """The vocabulary entries that may stand for `words`, or None if all are to be kept."""
        if self.settings.words == "all":
            return None
        return {form for word in self.words for form in lookup_forms(word, normalising)}


def build_pretrained(
    settings: VectorsSettings,
    wanted: list[Ratings] | None,
    out: Path,
    *,
    parts: Sequence[Path] = (),
    store: Path | None = None,
    word_lists: Sequence[Path] = (),
    threads: int,
) -> Space:
    """`parts` are the folders of `settings.parts()`, and `store` that of `settings.corpus`.

    `word_lists` name further words that need vectors, such as those of benchmarks.
    """
    check_can_store(out, KIND)
    words = _words_with_classes(wanted or [], [*filter(None, [settings.word_list]), *word_lists])
    space: Space = settings.function()(Request(settings, words, parts, store, threads))
    if not space.words:
        raise UserError(
            f"`{settings.source}: {getattr(settings, settings.source)}` has a vector for none of "
            f"the {len(words)} rated words ({', '.join(list(words)[:3])}, ...). Check that the "
            "ratings' word column is the right one, and in the vectors' language."
        )
    space = replace(space, meta={**space.meta, "vectors": settings.model_dump(mode="json")})
    space.save(out)
    return space


def _words_with_classes(wanted: list[Ratings], word_lists: list[Path]) -> dict[str, set[str]]:
    words: dict[str, set[str]] = {}
    for ratings in wanted:
        classes = ratings.word_classes or [""] * len(ratings.words)
        for word, word_class in zip(ratings.words, classes, strict=True):
            words.setdefault(word, set()).update([word_class] if word_class else [])
    for word_list in word_lists:
        for word in read_word_list(word_list):
            words.setdefault(word, set())
    return dict(sorted(words.items()))
