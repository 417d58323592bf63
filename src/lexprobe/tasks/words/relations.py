"""Relation classification: how are two words related, of which the classifier has met neither?"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from lexprobe.corpus.words.word_table import word_key
from lexprobe.data.items.records import read_table, records_of, spare_columns
from lexprobe.data.items.word_parts import PARTS
from lexprobe.data.sheets.table import Table
from lexprobe.runtime.errors import UserError
from lexprobe.spaces.words.lookup import UNKNOWN
from lexprobe.stats.groups import assign_folds
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.tasks.benchmarks.items import Items, distinct, linked, numbered
from lexprobe.tasks.benchmarks.kind import FITTED, Kind, Metric, Trial
from lexprobe.tasks.benchmarks.outcomes import ByMethod, Outcomes
from lexprobe.tasks.words.pair_classifier import N_FOLDS, classify_held_out, coordinates

if TYPE_CHECKING:
    from lexprobe.tasks.benchmarks.sample import Sample

METHODS = ("pair", "relatum_only")
MAX_RELATIONS = 200
_RANDOM = ("random-j", "random-n", "random-v")


def read(files: list[Path], settings: BenchmarkSettings) -> Items:
    parts = PARTS["relations"]
    table = read_table(files[0], settings, parts)
    records = records_of(table, _with_columns(table, settings), parts)
    concepts, relata = records.words("concept"), records.words("relatum")
    labels = records.labels("relation")
    relations = ["random" if label in _RANDOM else label for label in labels]
    names = sorted(set(relations))
    if not 2 <= len(names) <= MAX_RELATIONS or len(set(concepts)) < 2:
        raise UserError(
            f"{files[0]} has {len(names)} relations and {len(set(concepts))} concepts. A test "
            f"needs 2 to {MAX_RELATIONS} relations and several concepts. Check the columns."
        )
    codes = np.searchsorted(names, relations).tolist()
    return Items(
        {"concept": concepts, "relatum": relata, "relation": codes, "label": labels},
        distinct(concepts, relata),
        units=numbered(map(word_key, concepts)),
        links=linked(concepts, relata),
        subsets=relations,
        extra={"relations": names},
    )


def _with_columns(table: Table, settings: BenchmarkSettings) -> BenchmarkSettings:
    """Without a header: BLESS's four columns, or three of which one has the fewest values."""
    texts = [column for column in spare_columns(table) if not column.is_numeric]
    if settings.columns or any(column.name for column in texts) or len(texts) not in (3, 4):
        return settings
    concept, *_, second, last = texts
    relation, relatum = sorted([second, last], key=lambda column: len(set(column.cells)))
    found = {"concept": concept, "relation": relation, "relatum": relatum}
    columns = {name: str(column.position) for name, column in found.items()}
    return settings.model_copy(update={"columns": columns})


def score(trial: Trial) -> ByMethod:
    """Each pair's predicted relation, by its number."""
    columns, seed = trial.items.columns, trial.settings.seed
    words = columns["concept"] + columns["relatum"]
    rows = trial.rows_of(words).reshape(2, -1)
    covered = (rows != UNKNOWN).all(axis=0)
    predictions = np.full((len(METHODS), len(covered)), np.nan)
    if covered.any():
        rows = rows[:, covered]
        # Words go in order of spelling, so spaces with the same items get the same folds.
        spellings = np.array([*map(word_key, words)]).reshape(2, -1)[:, covered]
        used = np.array([*dict.fromkeys(rows.ravel()[np.argsort(spellings, axis=None)].tolist())])
        place_of_row = np.empty(len(trial.space.words), np.int64)
        place_of_row[used] = np.arange(len(used))
        predictions[:, covered] = classify_held_out(
            coordinates(trial.space, used, seed),
            place_of_row[rows].T,
            trial.similarities(*rows),
            np.array(columns["relation"])[covered],
            assign_folds(np.arange(len(used)), N_FOLDS, seed),
            seed,
        )
    return dict(zip(METHODS, map(Outcomes.of, predictions), strict=True))


def metrics(sample: Sample) -> Iterator[Metric]:
    """Chance for recall and F1 is what the same answers score if dealt to the pairs at random."""
    gold, predicted = sample.column("relation"), sample.values
    accuracy = sample.mean(gold == predicted)
    answers = sample.outcomes.values[sample.outcomes.covered]
    if sample.subset:
        yield Metric("accuracy", accuracy, np.mean(answers == gold[0]) if len(gold) else np.nan)
        return
    relations, sizes = np.unique(gold, return_counts=True)
    if not len(gold):
        yield from (Metric(name, accuracy, np.nan) for name in ("accuracy", "macro_f1"))
        return
    yield Metric("accuracy", accuracy, sizes.max() / len(gold))
    scores = [sample.f1(predicted == one, gold == one) for one in relations]
    n_given = np.sum(predicted == relations[:, None], axis=1)
    by_chance = np.mean(2 * sizes * n_given / (sizes + n_given)) / len(gold)
    yield Metric("macro_f1", np.mean(np.nan_to_num(scores), axis=0), by_chance)


RELATIONS = Kind(
    read,
    score,
    metrics,
    f"Relations are predicted by a ridge classifier. Words are dealt into {N_FOLDS} folds, and a "
    "pair is predicted without any pair that has a word in the fold of either of its own. A "
    "classifier that sees only the related word stands beside it.",
    joint=True,
    widening=FITTED,
)
