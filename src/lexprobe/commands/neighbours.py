"""`lexprobe neighbours`."""

from collections.abc import Sequence
from pathlib import Path

from lexprobe.commands.settings import settle
from lexprobe.runtime.progress import log
from lexprobe.spaces.words.lookup import find_typed
from lexprobe.spaces.words.neighbours import neighbours
from lexprobe.spaces.words.spelling import open_spelt
from lexprobe.study.spelling import SpellingSettings


def show_neighbours(
    vectors: Path,
    word: str,
    n: int,
    kind: str | None,
    type_name: str | None,
    phrases: Path | None,
    changes: Sequence[str],
    unpickle: bool,
) -> None:
    own = [one for one in changes if _key(one) in SpellingSettings.model_fields]
    changes = [one for one in changes if one not in own]
    (spelling,) = settle({"vectors": (SpellingSettings, {})}, own)
    space = open_spelt(vectors, spelling, unpickle=unpickle)
    entry, asks_to_compose = find_typed(word, space), bool(kind or type_name or phrases or changes)
    if not asks_to_compose and (len(word.split()) < 2 or entry is not None):
        if entry not in (None, word):
            log.info("The entry for %r is %r.", word, entry)
        found = neighbours(space, word, n)
    else:  # a single word is spared these imports
        from lexprobe.commands.compose import composer_for
        from lexprobe.compose.phrases.neighbours import phrase_neighbours

        composer = composer_for(space, kind or "additive", changes, phrases)
        found = phrase_neighbours(composer, word, n, type_name or "")
    for other, similarity in found:
        print(f"{other}\t{similarity:.3f}")


def _key(change: str) -> str:
    return change.partition("=")[0].strip().replace("-", "_").removeprefix("vectors.")
