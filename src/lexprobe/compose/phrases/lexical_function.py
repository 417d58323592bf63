"""The lexical function model (Baroni and Zamparelli, 2010) for one type of phrase."""

import numpy as np

from lexprobe.compose.mixtures import fit_weights, unit_or_nan, weighted_additive
from lexprobe.compose.phrases.observed import Examples, word_vectors
from lexprobe.compose.phrases.phrase_types import PhraseType
from lexprobe.compose.phrases.regression import Matrix, Tensor
from lexprobe.runtime.arrays import Floats, Ints
from lexprobe.spaces.space import Space
from lexprobe.study.composition import LexicalFunctionSettings

PENALTIES = tuple(10 ** (power / 2) for power in range(-6, 7))
_EXAMPLES_FOR_PENALTY, _OF_ONE_WORD = 4000, 200


class LexicalFunctions:
    """A phrase is `prior` (a weighted sum of its words) plus its functor's map of the arguments.

    Words and observed phrases are brought to length 1. A word's map is solved when it is needed.
    Make and use it inside `serial_libraries()`.
    """

    def __init__(
        self,
        space: Space,
        phrase_type: PhraseType,
        examples: Examples,
        settings: LexicalFunctionSettings,
    ) -> None:
        self._space, self._type = space, phrase_type
        self._examples, self._settings = examples, settings
        by_word = _by_value(examples.words[:, phrase_type.functor])
        self.examples_of = {word: own[: settings.max_examples] for word, own in by_word.items()}
        self.prior = self._fit_prior()
        self.penalty = settings.penalty or self._choose_penalty()

    def _fit_prior(self) -> Floats:
        weights = np.zeros(self._type.n_words)
        if self._settings.prior == "identity":
            weights[self._type.arguments] = 1 / len(self._type.arguments)
        elif self._settings.prior == "additive":
            sample = self._examples.sample()
            weights = fit_weights(self._unit_vectors(sample.words), unit_or_nan(sample.vectors))
        return weights

    def _choose_penalty(self) -> float:
        """That with the least leave-one-out error, on a sample of the words."""
        words = [_spread(own, _OF_ONE_WORD) for own in self.examples_of.values() if len(own) > 1]
        if not words:
            return 1.0  # one example says nothing about another, whatever the penalty
        words.sort(key=len, reverse=True)
        step = -(-sum(map(len, words)) // _EXAMPLES_FOR_PENALTY)
        errors = [self._function(own).left_out_errors(PENALTIES) for own in words[::step]]
        return PENALTIES[int(np.argmin(np.sum(errors, axis=0)))]

    def compose(self, phrases: Ints) -> Floats:
        """From rows of the space, (phrases, n_words). A word without examples has the prior."""
        words = self._unit_vectors(phrases)
        composed = weighted_additive(words, self.prior)
        for functor, own in _by_value(phrases[:, self._type.functor]).items():
            if functor in self.examples_of:
                arguments = (words[own, place] for place in self._type.arguments)
                function = self._function(self.examples_of[functor])
                composed[own] += function.apply(self.penalty, *arguments)
        return composed

    def _function(self, chosen: Ints) -> Matrix | Tensor:
        examples = self._examples.take(chosen)
        words = self._unit_vectors(examples.words)
        targets = unit_or_nan(examples.vectors) - weighted_additive(words, self.prior)
        first, *others = self._type.arguments
        if not others:
            return Matrix(words[:, first], targets)
        objects = examples.words[:, others[0]]
        _, firsts, groups = np.unique(objects, return_index=True, return_inverse=True)
        return Tensor(words[:, first], words[firsts, others[0]], groups, targets)

    def _unit_vectors(self, phrases: Ints) -> Floats:
        return unit_or_nan(word_vectors(self._space, phrases))


def _by_value(values: Ints) -> dict[int, Ints]:
    """Where each value stands, in rising order."""
    order = np.argsort(values, kind="stable")
    distinct, starts = np.unique(values[order], return_index=True)
    return dict(zip(distinct.tolist(), np.split(order, starts)[1:], strict=True))


def _spread(places: Ints, most: int) -> Ints:
    return places[:: -(-len(places) // most)]
