"""Multiple choice, as in the TOEFL's test of synonyms: pick the choice most like the target."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from lexprobe.corpus.words.word_table import without_tag, word_key
from lexprobe.data.items.declared import is_question_file
from lexprobe.data.items.questions import Question, read_question_files, read_question_table
from lexprobe.runtime.arrays import Floats
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.tasks.benchmarks.items import Items, distinct, linked, numbered
from lexprobe.tasks.benchmarks.kind import Kind, Metric, Trial
from lexprobe.tasks.benchmarks.outcomes import ByMethod, Outcomes
from lexprobe.tasks.words import relations

if TYPE_CHECKING:
    from lexprobe.tasks.benchmarks.sample import Sample

QUESTIONS_PER_CONCEPT = 5
_ON_TOEFL = (
    "From another corpus, with a window; dependency-filtered 0.769, dependency-linked 0.750, "
    "at best 0.925, and foreign test takers 0.645"
)


def read(files: list[Path], settings: BenchmarkSettings) -> Items:
    if settings.dataset == "bless_coordinates":
        questions = coordinate_questions(relations.read(files, settings), settings.seed)
    elif is_question_file(files[0]):
        questions = read_question_files(files[0], files[1], settings.encoding)
    else:
        questions = read_question_table(files[0], settings)
    targets, choices = [one.target for one in questions], [one.choices for one in questions]
    return Items(
        {"target": targets, "choices": choices, "answer": [one.answer for one in questions]},
        distinct(targets, *choices),
        units=numbered(map(word_key, targets)),
        links=linked(targets, (one.choices[one.answer] for one in questions)),
    )


def coordinate_questions(bless: Items, seed: int) -> list[Question]:
    """Which word is a thing of the concept's kind? Beside it stand a part and two random nouns."""
    relata: dict[str, dict[str, list[str]]] = {}
    # Without its tag, a word that is both noun and verb comes once among an item's choices.
    concepts, others = (
        [without_tag(word) for word in bless.columns[name]] for name in ("concept", "relatum")
    )
    for concept, label, relatum in zip(concepts, bless.columns["label"], others, strict=True):
        relata.setdefault(concept, {}).setdefault(label, []).append(relatum)
    random, questions = np.random.default_rng(seed), []
    # Words that BLESS uses often are common ones, which more spaces have.
    uses = Counter(others)
    for concept, own in relata.items():
        taken, pools = {concept, *own.get("hyper", [])}, []
        for label in ("coord", "mero", "random-n"):
            pool = random.permutation(sorted({*own.get(label, [])} - taken)).tolist()
            pools.append(sorted(pool, key=lambda word: -uses[word]))
            taken.update(pools[-1])
        coordinates, meronyms, nouns = pools
        quartets = zip(coordinates, meronyms, nouns[::2], nouns[1::2], strict=False)
        for quartet in list(quartets)[:QUESTIONS_PER_CONCEPT]:
            order = random.permutation(len(quartet)).tolist()
            questions.append(Question(concept, [quartet[at] for at in order], order.index(0)))
    return questions


def score(trial: Trial) -> ByMethod:
    choices, answers = trial.items.columns["choices"], trial.items.columns["answer"]
    sizes = np.array([len(own) for own in choices])
    targets = np.repeat(trial.rows("target"), sizes)
    rows = trial.rows_of([word for own in choices for word in own])
    values = np.split(trial.similarities(targets, rows), np.cumsum(sizes)[:-1])
    credits = np.array([*map(credit, values, answers, strict=True)])
    return {"": Outcomes(credits, np.array([not np.isnan(own).any() for own in values]))}


def credit(values: Floats, answer: int) -> float:
    """The chance of picking the answer, given each choice's similarity or NaN if it is unknown.

    An unknown choice keeps the chance of a guess, and the best of the known ones share the rest.
    """
    known = values[~np.isnan(values)]
    if np.isnan(values[answer]):
        return 1 / len(values)
    is_best = values[answer] == known.max()
    return float(is_best * len(known) / len(values) / np.count_nonzero(known == known.max()))


def metrics(sample: Sample) -> Iterator[Metric]:
    columns = sample.items.columns
    chance = sample.mean([1 / len(columns["choices"][row]) for row in sample.rows])[0]
    accuracy = Metric("accuracy", sample.mean(sample.values), chance)
    is_toefl = len(sample.items) == 80 and "levied" in columns["target"]
    yield replace(accuracy, lecture=0.694, lecture_note=_ON_TOEFL) if is_toefl else accuracy


CHOICE = Kind(
    read,
    score,
    metrics,
    "A multiple-choice item is answered with the choice that is most similar to the target, and "
    "tied choices share the credit.",
    guesses=True,
)
