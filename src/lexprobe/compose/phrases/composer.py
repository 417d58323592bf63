"""One model of composition in one space."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from lexprobe.compose import mixtures
from lexprobe.compose.phrases.lexical_function import LexicalFunctions
from lexprobe.compose.phrases.observed import Examples, Observed, word_vectors
from lexprobe.compose.phrases.phrase_types import PhraseType
from lexprobe.runtime.arrays import Floats, Ints
from lexprobe.runtime.threads import serial_libraries
from lexprobe.spaces.space import Space
from lexprobe.study.composition import (
    AdditiveSettings,
    MultiplicativeSettings,
    PhraseModel,
    WeightedSettings,
    is_fitted,
)
from lexprobe.study.fields import FOR_WEIGHTS, Measure


@dataclass(frozen=True)
class Fit:
    """What was learnt about one type of phrase. Without examples there are no weights."""

    n_examples: int
    weights: Floats | None = None
    functions: LexicalFunctions | None = None


class Composer:
    """`model` None is the head word alone.

    A fitted model learns each type of phrase when it first meets it, from the `observed` phrases
    other than those `withheld`, which are given as rows of the space.
    """

    def __init__(
        self,
        space: Space,
        model: PhraseModel | None,
        observed: Observed | None = None,
        withheld: Collection[tuple[int, ...]] = (),
    ) -> None:
        self.space, self.model = space, model
        self.fits: dict[PhraseType, Fit] = {}
        self._observed, self._withheld = observed or {}, withheld

    def compose(
        self, phrase_type: PhraseType, phrases: Ints, measure: Measure = "cosine"
    ) -> Floats:
        """From rows of the space, (phrases, n_words). NaN where the model has no vector to give.

        For a `measure` that reads vectors as weights, negative numbers become zero.
        """
        with serial_libraries():
            composed = self._compose(phrase_type, phrases)
        if measure in FOR_WEIGHTS:
            composed = composed.clip(min=0)
        composed[~composed.any(axis=1)] = np.nan
        return composed

    def _compose(self, phrase_type: PhraseType, phrases: Ints) -> Floats:
        model = self.model
        words = word_vectors(self.space, phrases)
        if model is None or phrase_type.n_words == 1:
            return words[:, phrase_type.head].astype(np.float64)
        if isinstance(model, AdditiveSettings):
            return mixtures.additive(mixtures.unit_or_nan(words) if model.normalise else words)
        if isinstance(model, MultiplicativeSettings):
            return mixtures.multiplicative(words)
        if isinstance(model, WeightedSettings) and model.weights is not None:
            dependent, head = model.weights
            is_head = np.arange(phrase_type.n_words) == phrase_type.head
            return mixtures.weighted_additive(words, np.where(is_head, head, dependent))
        if phrase_type not in self.fits:
            self.fits[phrase_type] = self._fit(phrase_type, self._observed.get(phrase_type.name))
        fit = self.fits[phrase_type]
        if fit.functions is not None:
            return fit.functions.compose(phrases)
        if fit.weights is not None:
            return mixtures.weighted_additive(words, fit.weights)
        return np.zeros((len(phrases), self.space.dim))

    def _fit(self, phrase_type: PhraseType, seen: Examples | None) -> Fit:
        if seen is None or not is_fitted(model := self.model):
            return Fit(0)
        if not (examples := seen.for_training(phrase_type.min_count(model), self._withheld)):
            return Fit(0)
        if isinstance(model, WeightedSettings):
            sample = examples.sample()
            words = word_vectors(self.space, sample.words)
            return Fit(len(examples), mixtures.fit_weights(words, sample.vectors))
        functions = LexicalFunctions(self.space, phrase_type, examples, model)
        return Fit(len(examples), functions.prior, functions)
