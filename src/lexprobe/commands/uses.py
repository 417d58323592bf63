"""`lexprobe coherence` and `lexprobe cohesion`."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from lexprobe.commands.inputs import log_missing
from lexprobe.commands.settings import settle
from lexprobe.corpus.plan import plan_shards
from lexprobe.data.text import read_word_list
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.progress import log
from lexprobe.runtime.threads import available_threads
from lexprobe.spaces.open import open_space
from lexprobe.study.corpora import CorpusSettings
from lexprobe.study.uses import CoherenceSettings, CohesionSettings

_HOW_TO_READ = ("format", "text_field", "encoding")


def coherence(
    vectors: Path,
    sources: Sequence[str],
    as_json: bool,
    changes: Sequence[str],
    threads: int | None,
    unpickle: bool,
) -> None:
    from lexprobe.tasks.coherence import coherence

    texts, settings = settle(
        {"text": (CorpusSettings, {"path": list(sources)}), "test": (CoherenceSettings, {})},
        changes,
        [f"text.{key}" for key in CorpusSettings.model_fields if key not in _HOW_TO_READ],
    )
    plan_shards(texts)  # a missing file is named before the vectors are read
    space = open_space(vectors, unpickle=unpickle)
    results = coherence(space, texts, settings, threads=threads or available_threads())
    if not any(result.n_tokens_used for result in results):
        raise UserError(f"No word of the texts has a vector in {vectors}. Check their language.")
    if all(result.n_sentences < 2 for result in results):
        log.warning("No text has two sentences. If each line is one, set lines_end_sentences=true.")
    if as_json:
        _print_json([asdict(result) for result in results])
        return
    print(f"{'coherence':>9}  {'shuffled':>9}  {'effect':>9}  {'p':>9}  sentences  tokens  text")
    with_several = {result.file for result in results if result.number > 1}
    for one in results:
        scores = [_number(one.score), _number(one.baseline), _number(one.effect, ".2f")]
        cells = [*scores, _number(one.p, ".3g"), f"{one.n_sentences_used}/{one.n_sentences}"]
        name = f"{one.file} #{one.number}" if one.file in with_several else one.file
        coverage = f"{one.n_tokens_used / one.n_tokens:6.0%}"
        print(*(f"{cell:>9}" for cell in cells), coverage, name, sep="  ")


def cohesion(
    vectors: Path,
    typed: Sequence[str],
    word_list: Path | None,
    prefix: str | None,
    suffix: str | None,
    as_json: bool,
    changes: Sequence[str],
    unpickle: bool,
) -> None:
    from lexprobe.tasks.cohesion import cohesion, words_like

    (settings,) = settle({"test": (CohesionSettings, {})}, changes)
    words = [*typed, *(read_word_list(word_list) if word_list else [])]
    if bool(words) == (prefix is not None or suffix is not None):
        raise UserError("Give either words (or --words FILE), or else --prefix or --suffix.")
    space = open_space(vectors, unpickle=unpickle)
    result = cohesion(space, words or words_like(space, prefix or "", suffix or ""), settings)
    log_missing(result.missing, "words")
    if as_json:
        _print_json(asdict(result))
        return
    n_merged = result.n_total - result.n_used - len(result.missing)
    print(
        f"Words: {', '.join(result.words)}\n"
        f"Used {result.n_used} of {result.n_total}: {len(result.missing)} without a vector, "
        f"{n_merged} as forms of another.\n"
        f"Mean {result.measure} similarity: {_number(result.score)}\n"
        f"Random lists: {_number(result.baseline)}, with {100 * settings.confidence:g}% in "
        f"[{_number(result.low)}, {_number(result.high)}]\n"
        f"Effect: {_number(result.effect, '.2f')} standard deviations, "
        f"p = {_number(result.p, '.3g')}"
    )


def _print_json(content: object) -> None:
    print(json.dumps(content, indent=2, ensure_ascii=False, allow_nan=False))


def _number(value: float | None, style: str = ".3f") -> str:
    return "undefined" if value is None else format(value, style)
