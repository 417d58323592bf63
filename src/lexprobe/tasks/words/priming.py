"""Priming: is a target more like its own prime than like the other primes of its relation?"""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lexprobe.corpus.words.word_table import word_key
from lexprobe.data.items.records import Part, or_none, read_records
from lexprobe.data.items.word_parts import PARTS
from lexprobe.runtime.arrays import Floats, Ints
from lexprobe.spaces.similarity import similarity_matrix
from lexprobe.spaces.words.lookup import UNKNOWN
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.tasks.benchmarks.items import Items, distinct, linked, numbered
from lexprobe.tasks.benchmarks.kind import UNBOUNDED, Kind, Metric, Trial
from lexprobe.tasks.benchmarks.outcomes import ByMethod, Outcomes

if TYPE_CHECKING:
    from lexprobe.tasks.benchmarks.sample import Sample

_TARGETS_AT_ONCE = 512
_SPELLINGS = {"": "unclassified", "unclassifed": "unclassified", "antonymn": "antonym"}
# The lecture's number of pairs and t for each of Hodgson's relations, and the nearest of the SPP's.
_LECTURE = {
    "synonym": (23, 10.015),
    "antonym": (24, 7.724),
    "coord": (23, 11.157),
    "supersub": (21, 10.422),
    "freeass": (23, 9.299),
    "phrasacc": (22, 3.532),
}
_AS_HODGSON = {"category": "coord", "supraordinate": "supersub", "fpa": "phrasacc"}


def read(files: list[Path], settings: BenchmarkSettings) -> Items:
    records = read_records(files[0], settings, PARTS["priming"])
    words = {
        name: records.words(name) for name in ("prime", "target", "unrelated") if name in records
    }
    if settings.dataset == "spp":
        others = read_records(files[1], settings, [Part("TargetWord"), Part("Unrelated")])
        targets = map(str.casefold, others.words("TargetWord"))
        by_target = dict(zip(targets, others.words("Unrelated"), strict=True))
        words["unrelated"] = [by_target.get(target.casefold(), "") for target in words["target"]]
    effects = [name for name in ("effect", "late_effect") if name in records]
    columns: dict[str, list[Any]] = {name: or_none(records.numbers(name)) for name in effects}
    relations = None
    if "relation" in records:
        relations = [_SPELLINGS.get(name, name) for name in records.labels("relation")]
    return Items(
        {**words, **columns},
        [word for word in distinct(*words.values()) if word],
        units=numbered(map(word_key, words["target"])),
        links=linked(words["prime"], words["target"]),
        subsets=relations,
    )


def score(trial: Trial) -> ByMethod:
    """Each target's similarity to its prime, to its relation's others, and to an unrelated one."""
    items, primes, targets = trial.items, trial.rows("prime"), trial.rows("target")
    unrelated = trial.rows_of(items.columns.get("unrelated", [""] * len(items)))
    related = trial.similarities(targets, primes)
    control = np.full(len(items), np.nan)
    for rows in items.subset_rows.values() or [np.arange(len(items))]:
        if len(known := rows[(primes[rows] != UNKNOWN) & (targets[rows] != UNKNOWN)]):
            control[known] = _to_other_primes(trial, targets[known], primes[known])
    values = np.column_stack([related, control, trial.similarities(targets, unrelated)])
    return {"": Outcomes(values, ~np.isnan(related))}


def _to_other_primes(trial: Trial, targets: Ints, primes: Ints) -> Floats:
    """Each target's mean similarity to the distinct primes, less itself and its own primes."""
    (rows, row_of), (columns, column_of) = (
        np.unique(side, return_inverse=True) for side in (targets, primes)
    )
    means = []
    for start in range(0, len(rows), _TARGETS_AT_ONCE):
        some = rows[start : start + _TARGETS_AT_ONCE]
        is_other = some[:, None] != columns
        here = (start <= row_of) & (row_of < start + len(some))
        is_other[row_of[here] - start, column_of[here]] = False
        matrix = similarity_matrix(trial.space, some, columns, trial.measure)
        with np.errstate(invalid="ignore"):
            means.append(np.sum(matrix, axis=1, where=is_other) / is_other.sum(axis=1))
    return np.concatenate(means)[row_of]


def metrics(sample: Sample) -> Iterator[Metric]:
    related, control, unrelated = sample.values.T
    yield _paired_t(sample, related - control)
    columns = sample.items.columns
    if "effect" in columns:
        effects = sample.column("effect")
        yield sample.spearman(related, effects)
        yield sample.pearson(related, effects)
        if "unrelated" in columns and not sample.subset:
            yield sample.spearman(related - unrelated, effects, "spearman_contrast")
    if "late_effect" in columns and not sample.subset:
        yield sample.spearman(related, sample.column("late_effect"), "spearman_late")


def _paired_t(sample: Sample, differences: Floats) -> Metric:
    has_control = ~np.isnan(differences)  # a relation's only pair has none
    n, differences = sample.total(has_control), np.nan_to_num(differences)
    mean, squares = (sample.total(x) / np.maximum(n, 1) for x in (differences, differences**2))
    variance = squares - mean**2
    varies = variance > np.maximum(1e-12 * squares, 1e-20)  # by more than rounding
    t = mean * np.sqrt((n - 1) / np.where(varies, variance, np.nan))
    relation = _AS_HODGSON.get(sample.subset, sample.subset)
    n_pairs, lecture = _LECTURE.get(relation, (0, math.nan))
    note = f"From another corpus, on Hodgson's {n_pairs} {relation} pairs; t grows with the pairs"
    tested = replace(sample, rows=sample.rows[has_control]).resampling
    p = math.nan if np.isnan(t[0]) else tested.p_of_mean(differences[has_control])
    return Metric("t", t, 0, UNBOUNDED, p, lecture, note if n_pairs else "", int(n[0]))


PRIMING = Kind(
    read,
    score,
    metrics,
    "Priming is tested by a paired, one-sided t-test of each target's similarity to its prime "
    "against its mean similarity to the other primes of the same relation, with errors clustered "
    "by prime and target, and by the correlation of the similarity with the measured effect.",
    joint=True,
)
