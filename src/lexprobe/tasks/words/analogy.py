"""Analogies: a is to b as c is to which word of the whole vocabulary?"""

from bisect import bisect
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from lexprobe.corpus.words.word_table import word_key
from lexprobe.data.items.records import names_of, records_of
from lexprobe.data.items.word_parts import PARTS, is_section
from lexprobe.data.sheets.reader import as_table, read_sheet
from lexprobe.runtime.arrays import Ints
from lexprobe.spaces.words.lookup import UNKNOWN, caseless, row_finder, top_words
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.tasks.benchmarks.items import Items, distinct, linked, numbered
from lexprobe.tasks.benchmarks.kind import Kind, Metric, Trial
from lexprobe.tasks.benchmarks.outcomes import ByMethod, Outcomes

if TYPE_CHECKING:
    from lexprobe.tasks.benchmarks.sample import Sample

METHODS = ("3cosadd", "3cosmul")
DEFAULT_VOCABULARY = 300_000


def read(files: list[Path], settings: BenchmarkSettings) -> Items:
    sheet, parts = read_sheet(files[0], settings), PARTS["analogy"]
    opens = [is_section(row) for row in sheet.rows]
    headings, rest = sheet.only(opens), sheet.only([not one for one in opens])
    if opens[0] and settings.header is None:
        settings = settings.model_copy(update={"header": False})
    records = records_of(as_table(rest, settings, names_of(parts, settings)), settings, parts)
    names = ["", *(" ".join(row).strip().removeprefix(":").strip() for row in headings.rows)]
    sections = [names[bisect(headings.lines, line)] for line in records.table.lines]
    columns = {name: records.words(name) for name in "abcd"}
    given, asked = (
        [*map("{}\t{}".format, columns[first], columns[second], strict=True)]
        for first, second in ("ab", "cd")
    )
    return Items(
        columns,
        distinct(*columns.values()),
        # Each pair comes up many times over, and is easy or hard every time.
        units=numbered(map(word_key, asked)),
        links=linked(given, asked),
        subsets=records.text("section") if "section" in records else sections,
    )


def score(trial: Trial) -> ByMethod:
    """Each item's credit, and that of a guess. One that is not covered gets none, as in gensim."""
    # This loads Numba, which reading does not need.
    from lexprobe.tasks.words.analogy_search import solve

    items, settings = trial.items, trial.settings
    space = top_words(trial.space, settings.restrict_vocab or DEFAULT_VOCABULARY)
    number = {word: at for at, word in enumerate(items.words)}
    asked = np.array([[number[word] for word in items.columns[name]] for name in "abcd"]).T
    rows = row_finder(items.word_table(settings.case), space)(items.words)[asked]
    spelling = str if settings.case == "exact" else caseless
    written = np.array(numbered(map(spelling, items.words)))[asked]
    # To a space of lemmas, `walk` and `walked` are one word, and the question cannot be put.
    covered = (rows != UNKNOWN).all(axis=1) & (_n_distinct(rows) >= _n_distinct(written))
    values = np.zeros((len(METHODS), len(items), 2))
    if covered.any():
        same_word = np.array(numbered(map(spelling, space.words)))
        values[:, covered, 0] = solve(space, rows[covered], same_word, threads=trial.threads)
        values[:, covered, 1] = 1 / max(1, len(np.unique(same_word[space.has_vector])) - 3)
    return {method: Outcomes(own, covered) for method, own in zip(METHODS, values, strict=True)}


def _n_distinct(rows: Ints) -> Ints:
    return np.asarray(1 + np.count_nonzero(np.diff(np.sort(rows)), axis=1))


def metrics(sample: Sample) -> Iterator[Metric]:
    credits, guesses = sample.values.T
    yield Metric("accuracy", sample.mean(credits), sample.mean(guesses)[0])


ANALOGY = Kind(
    read,
    score,
    metrics,
    "An analogy is answered with the word, other than its three given ones, that is best by "
    "3CosAdd or by 3CosMul (Levy & Goldberg, 2014).",
    (
        "Levy, O., & Goldberg, Y. (2014). Linguistic regularities in sparse and explicit word "
        "representations. Proceedings of CoNLL, 171–180.",
    ),
    guesses=True,
    searches_vocabulary=True,
)
