"""A benchmark's pairs as one space sees them, and how any model's features become outcomes."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, cached_property

import numpy as np

from lexprobe.runtime.arrays import Bools, Floats, Ints
from lexprobe.spaces.words.lookup import UNKNOWN, words_in, words_meant
from lexprobe.stats.groups import assign_folds
from lexprobe.tasks.benchmarks.columns import WITH_FEATURES
from lexprobe.tasks.benchmarks.items import distinct
from lexprobe.tasks.benchmarks.kind import Trial
from lexprobe.tasks.benchmarks.outcomes import ByMethod, Outcomes
from lexprobe.tasks.sentences.learner import N_FOLDS, Features, predict
from lexprobe.tasks.sentences.words import running_rows, unknown_pieces

FEWEST_TO_TRAIN = 10

_NUMBER = re.compile(r"\b\d+(?:[.,]\d+)*")

Model = Callable[[Ints], tuple[Features, Features]]
"""From the pairs to train on, to the model's own features and those that `+features` adds.

Both have a row for every pair. NaN in the first marks a pair that the model cannot compose.
"""


class Pairs:
    """The test pairs, then the training pairs. `first` and `second` are places in `texts`."""

    def __init__(self, trial: Trial) -> None:
        items, space = trial.items, trial.space
        self.trial, self.items, self.space, self.seed = trial, items, space, trial.settings.seed
        first, second, gold = (
            [*items.columns[name], *items.training.get(name, [])]
            for name in ("first", "second", "gold")
        )
        self.texts = distinct(first, second)
        places = {text: at for at, text in enumerate(self.texts)}
        self.first, self.second = (np.array([places[t] for t in side]) for side in (first, second))
        self.gold = np.array(gold, np.float64)
        self.has_labels = items.kind != "relatedness"
        self.is_directed = items.kind == "entailment"

        meant = zip(
            items.words, words_meant(items.word_table(trial.settings.case), space), strict=True
        )
        spelling = {written: word.casings[0] for written, word in meant}
        self.rows_for = cache(lambda word: running_rows(spelling.get(word) or word, space))
        self.unknown_in = cache(lambda word: unknown_pieces(word, self.rows_for(word), space))
        cut = cache(lambda token: words_in(token, space.meta))
        tokens = (items.extra["words"][text] for text in self.texts)
        self._words = [[word for token in own for word in cut(token)] for own in tokens]
        found = [[row for word in own for row in self.rows_for(word)] for own in self._words]
        self.rows = [[row for row in own if row != UNKNOWN] for own in found]
        self.n_known, n_words = (np.array(list(map(len, rows))) for rows in (self.rows, found))
        enough = self.n_known / n_words >= trial.settings.min_known
        self.covered: Bools = enough[self.first] & enough[self.second]
        both = np.array([self.first, self.second])
        self._known_share = self.n_known[both].sum(axis=0) / n_words[both].sum(axis=0)

    def __len__(self) -> int:
        return len(self.first)

    def with_unknown_words(self, cosines: Floats, sizes: Floats | Ints, chosen: Ints) -> Floats:
        """From the cosines of the chosen pairs' known parts to those of the whole sentences.

        Each unknown word is an axis of its own, along which it has length 1. On that scale, the
        known part of text i has the squared length `sizes[i]`.
        """
        first, second = sizes[self.first[chosen]], sizes[self.second[chosen]]
        shared, own_first, own_second = self._unknown_dots[chosen].T
        lengths = np.sqrt((first + own_first) * (second + own_second))
        whole: Floats = (cosines * np.sqrt(first * second) + shared) / np.where(lengths, lengths, 1)
        return whole

    @cached_property
    def _unknown_dots(self) -> Ints:
        """a·b, a·a and b·b for each pair, where a and b count its sentences' unknown words."""
        bags = [Counter(p for word in own for p in self.unknown_in(word)) for own in self._words]

        def dot(a: int, b: int) -> int:
            return sum(count * bags[b][word] for word, count in bags[a].items())

        sides = zip(self.first, self.second, strict=True)
        return np.array([(dot(a, b), dot(a, a), dot(b, b)) for a, b in sides])

    @cached_property
    def word_lengths(self) -> Floats:
        """For each row of the space that the sentences use, its vector's length. Others get 1."""
        lengths = np.ones(len(self.space.words))
        for row in {row for rows in self.rows for row in rows}:
            lengths[row] = np.sqrt(np.square(self.space.take([row]), dtype=np.float64).sum())
        return lengths

    def splits(self) -> Iterator[tuple[Ints, Ints]]:
        """Covered pairs to train on and to predict: the given ones, or folds of whole units."""
        # In the order of their texts, so that the folds that choose a penalty ignore the file's.
        sides = [
            sorted((self.texts[a], self.texts[b]))
            for a, b in zip(self.first, self.second, strict=True)
        ]
        usable = np.array(sorted(np.flatnonzero(self.covered), key=sides.__getitem__), np.int64)
        if self.items.training:
            yield usable[usable >= len(self.items)], usable[usable < len(self.items)]
            return
        folds = assign_folds(self.items.unit_numbers, N_FOLDS, self.seed)[usable]
        for fold in np.unique(folds):
            yield usable[folds != fold], usable[folds == fold]

    def score(self, name: str, model: Model, *, is_fitted: bool = False) -> ByMethod:
        """The model alone, and with the extra features. Only a fitted one is made for each fold."""
        alone, extended = np.full((2, len(self)), np.nan)
        made = None
        for train, test in self.splits():
            if made is None or is_fitted:
                made = model(train)
            own, more = made
            composed = np.isfinite(own.few[:, 0])
            train, test = train[composed[train]], test[composed[test]]
            if not self.has_labels and own.few.shape[1] + own.many.shape[1] == 1:
                alone[test] = own.few[test, 0]
            else:
                alone[test] = self._predict(own, train, test)
            extended[test] = self._predict(own + more + self.surface, train, test)
        return {name: self._outcomes(alone), name + WITH_FEATURES: self._outcomes(extended)}

    def majority(self) -> Outcomes:
        """The commonest label in training. A draw goes by the seed."""
        guesses = np.full(len(self), np.nan)
        rng = np.random.default_rng(self.seed)
        for train, test in self.splits():
            if len(train):
                counts = np.bincount(self.gold[train].astype(np.int64))
                guesses[test] = rng.choice(np.flatnonzero(counts == counts.max()))
        return self._outcomes(guesses)

    def _predict(self, features: Features, train: Ints, test: Ints) -> Floats:
        if len(train) < FEWEST_TO_TRAIN:
            return np.full(len(test), np.nan)
        gold = self.gold[train]
        return predict(features, train, gold, test, labels=self.has_labels, seed=self.seed)

    def _outcomes(self, predictions: Floats) -> Outcomes:
        return Outcomes.of(np.column_stack([predictions, self._known_share])[: len(self.items)])

    @cached_property
    def overlap(self) -> tuple[Features, Features]:
        """Shared words over all words (Jaccard), and over each sentence's. No vector is used."""
        types = [{word.casefold() for word in own} for own in self._words]
        sides = [(types[a], types[b]) for a, b in zip(self.first, self.second, strict=True)]
        shared, first, second = np.array([(len(a & b), len(a), len(b)) for a, b in sides]).T
        shares = np.column_stack([shared / first, shared / second])
        return (
            Features.of(shared / (first + second - shared)),
            Features.of(shares if self.is_directed else np.sort(shares)),
        )

    @cached_property
    def surface(self) -> Features:
        """The difference in length, and Socher et al.'s three features of the numbers."""
        lengths = np.array(list(map(len, self._words)), np.float64)
        longer = lengths[self.first] - lengths[self.second]
        numbers = [set(_NUMBER.findall(text)) for text in self.texts]
        sides = [(numbers[a], numbers[b]) for a, b in zip(self.first, self.second, strict=True)]
        alike = np.array([(a == b, bool(a & b), a < b or b < a) for a, b in sides], np.float64)
        return Features.of(np.abs(longer), alike, *([longer] if self.is_directed else []))
