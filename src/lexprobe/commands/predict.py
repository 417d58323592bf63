"""`lexprobe predict`."""

from collections.abc import Sequence
from pathlib import Path

from lexprobe.commands.inputs import log_missing, open_for
from lexprobe.commands.mapping import get_ratings, mapping_settings, ratings_files
from lexprobe.commands.places import check_file
from lexprobe.data.text import read_word_list
from lexprobe.probe.unrated import predict_unrated
from lexprobe.runtime.threads import available_threads
from lexprobe.spaces.open import open_space

_HEADER = b'"word","entry","rated",'


def predict(
    vectors: Path,
    source: str,
    typed: Sequence[str],
    word_list: Path | None,
    kind: str,
    out: Path | None,
    changes: Sequence[str],
    threads: int | None,
    unpickle: bool,
) -> None:
    learner, ratings_settings, analysis = mapping_settings(kind, source, changes, ["confidence"])
    if out:
        check_file(out, [vectors, *ratings_files(ratings_settings), word_list], _HEADER)
    words = [*typed, *(read_word_list(word_list) if word_list else [])]
    ratings = get_ratings(ratings_settings)
    if words:
        space = open_for([*ratings.words, *words], vectors, unpickle)
    else:
        space = open_space(vectors, unpickle=unpickle)
    missing = predict_unrated(
        space,
        ratings,
        learner,
        out,
        words=words or None,
        confidence=analysis.confidence,
        threads=threads or available_threads(),
    )
    log_missing(missing, "words asked for")
