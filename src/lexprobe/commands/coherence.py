"""`lexprobe coherence`."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from lexprobe.commands.printing import number_text, print_json
from lexprobe.commands.settings import all_but, settle
from lexprobe.corpus.plan import plan_shards
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.progress import log
from lexprobe.runtime.threads import available_threads
from lexprobe.spaces.words.spelling import open_spelt
from lexprobe.study.corpora import CorpusSettings
from lexprobe.study.spelling import SpellingSettings
from lexprobe.study.uses import CoherenceSettings
from lexprobe.tasks.texts.coherence import coherence

_HOW_TO_READ = ("format", "text_field", "encoding", "segment")


def show_coherence(
    vectors: Path,
    sources: Sequence[str],
    as_json: bool,
    changes: Sequence[str],
    threads: int | None,
    unpickle: bool,
) -> None:
    texts, settings, spelling = settle(
        {
            "text": (CorpusSettings, {"path": list(sources)}),
            "test": (CoherenceSettings, {}),
            "vectors": (SpellingSettings, {}),
        },
        changes,
        all_but("text", CorpusSettings, _HOW_TO_READ),
    )
    plan_shards(texts)  # a missing file is named before the vectors are read
    space = open_spelt(vectors, spelling, unpickle=unpickle)
    results = coherence(space, texts, settings, threads=threads or available_threads())
    if not any(result.n_tokens_used for result in results):
        raise UserError(f"No word of the texts has a vector in {vectors}. Check their language.")
    if all(result.n_sentences < 2 for result in results):
        log.warning("No text has two sentences. If each line is one, set lines_end_sentences=true.")
    if as_json:
        print_json([asdict(result) for result in results])
        return
    print(f"{'coherence':>9}  {'shuffled':>9}  {'effect':>9}  {'p':>9}  sentences  tokens  text")
    with_several = {result.file for result in results if result.number > 1}
    for one in results:
        scores = [number_text(one.score), number_text(one.baseline), number_text(one.effect, ".2f")]
        cells = [*scores, number_text(one.p, ".3g"), f"{one.n_sentences_used}/{one.n_sentences}"]
        name = f"{one.file} #{one.number}" if one.file in with_several else one.file
        coverage = f"{one.n_tokens_used / one.n_tokens:6.0%}"
        print(*(f"{cell:>9}" for cell in cells), coverage, name, sep="  ")
