"""Similarity: how well a space's similarities follow people's ratings of pairs of words."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from lexprobe.data.items.records import read_records
from lexprobe.data.items.word_parts import PARTS
from lexprobe.data.norms.raters import repeats
from lexprobe.runtime.progress import log
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.tasks.benchmarks.items import Items, distinct, linked, mean_ratings
from lexprobe.tasks.benchmarks.kind import Kind, Metric, Trial
from lexprobe.tasks.benchmarks.outcomes import ByMethod, Outcomes

if TYPE_CHECKING:
    from lexprobe.tasks.benchmarks.sample import Sample

_ON_RG65 = (
    "From another corpus, with a window; dependency-filtered 0.57, dependency-linked 0.57, "
    "and at best 0.80"
)


def read(files: list[Path], settings: BenchmarkSettings) -> Items:
    records = read_records(files[0], settings, PARTS["similarity"])
    first, second = records.words("word1"), records.words("word2")
    scores = records.numbers("score")
    by_pair: dict[tuple[str, str], list[float]] = {}
    for pair, rating in zip(zip(first, second, strict=True), scores, strict=True):
        by_pair.setdefault(pair, []).append(rating)
    if repeats(len(scores), len(by_pair)):
        log.info("%s has a row per rater. Its %d pairs get their means.", files[0], len(by_pair))
        first, second = map(list, zip(*by_pair, strict=True))
        scores = mean_ratings([*by_pair.values()])
    return Items(
        {"word1": first, "word2": second, "score": scores},
        distinct(first, second),
        links=linked(first, second),
    )


def score(trial: Trial) -> ByMethod:
    return {"": Outcomes.of(trial.similarities(trial.rows("word1"), trial.rows("word2")))}


def metrics(sample: Sample) -> Iterator[Metric]:
    ratings, in_lecture = sample.column("score"), sample.items.dataset == "rg65"
    yield sample.spearman(sample.values, ratings)
    pearson = sample.pearson(sample.values, ratings)
    yield replace(pearson, lecture=0.65, lecture_note=_ON_RG65) if in_lecture else pearson


SIMILARITY = Kind(
    read,
    score,
    metrics,
    "Similarity is scored by Spearman's and Pearson's correlations between the similarity of two "
    "words' vectors and people's mean rating of the pair.",
)
