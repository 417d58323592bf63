"""`lexprobe cohesion`."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from lexprobe.commands.inputs import log_missing
from lexprobe.commands.printing import number_text, print_json
from lexprobe.commands.settings import settle
from lexprobe.data.text import read_word_list
from lexprobe.runtime.errors import UserError
from lexprobe.spaces.words.spelling import open_spelt
from lexprobe.study.spelling import SpellingSettings
from lexprobe.study.uses import CohesionSettings
from lexprobe.tasks.texts.cohesion import cohesion, words_like


def show_cohesion(
    vectors: Path,
    typed: Sequence[str],
    word_list: Path | None,
    prefix: str | None,
    suffix: str | None,
    as_json: bool,
    changes: Sequence[str],
    unpickle: bool,
) -> None:
    settings, spelling = settle(
        {"test": (CohesionSettings, {}), "vectors": (SpellingSettings, {})},
        changes,
        ["vectors.entry_tags"],
    )
    words = [*typed, *(read_word_list(word_list) if word_list else [])]
    if bool(words) == (prefix is not None or suffix is not None):
        raise UserError("Give either words (or --words FILE), or else --prefix or --suffix.")
    space = open_spelt(vectors, spelling, unpickle=unpickle)
    result = cohesion(space, words or words_like(space, prefix or "", suffix or ""), settings)
    log_missing(result.missing, "words")
    if as_json:
        print_json(asdict(result))
        return
    n_merged = result.n_total - result.n_used - len(result.missing)
    print(
        f"Words: {', '.join(result.words)}\n"
        f"Used {result.n_used} of {result.n_total}: {len(result.missing)} without a vector, "
        f"{n_merged} as forms of another.\n"
        f"Mean {result.measure} similarity: {number_text(result.score)}\n"
        f"Random lists: {number_text(result.baseline)}, with {100 * settings.confidence:g}% in "
        f"[{number_text(result.low)}, {number_text(result.high)}]\n"
        f"Effect: {number_text(result.effect, '.2f')} standard deviations, "
        f"p = {number_text(result.p, '.3g')}"
    )
