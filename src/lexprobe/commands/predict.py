"""`lexprobe predict`."""

from collections.abc import Sequence
from pathlib import Path

from lexprobe.commands.inputs import log_missing
from lexprobe.commands.mapping import get_ratings, mapping_settings, ratings_files
from lexprobe.commands.places import check_file
from lexprobe.corpus.words.word_table import WordTable
from lexprobe.data.text import read_word_list
from lexprobe.runtime.threads import available_threads
from lexprobe.spaces.words.lookup import listed_words, rated_words
from lexprobe.spaces.words.spelling import open_spelt
from lexprobe.tasks.ratings.unrated import predict_unrated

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
    learner, ratings_settings, spelling, analysis = mapping_settings(
        kind, source, changes, ["confidence"]
    )
    if out:
        check_file(out, [vectors, *ratings_files(ratings_settings), word_list], _HEADER)
    listed = read_word_list(word_list) if word_list else []
    ratings = get_ratings(ratings_settings)
    tables = [rated_words(ratings), WordTable(typed), listed_words(listed, [ratings])]
    space = open_spelt(vectors, spelling, tables if typed or listed else None, unpickle=unpickle)
    missing = predict_unrated(
        space,
        ratings,
        learner,
        out,
        words=listed or None,
        typed=typed,
        confidence=analysis.confidence,
        threads=threads or available_threads(),
    )
    log_missing(missing, "words asked for")
