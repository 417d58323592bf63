"""Composing phrases: finding them, placing them in a space, fitting functions, and the tasks."""

from dataclasses import replace

import numpy as np
from sklearn.linear_model import RidgeCV

from benchmarks.corpora import parsed_store, tokens
from lexprobe.compose.mixtures import unit_or_nan
from lexprobe.compose.phrases.composer import Composer
from lexprobe.compose.phrases.lexical_function import PENALTIES
from lexprobe.compose.phrases.observe import observe_phrases
from lexprobe.compose.phrases.observed import Examples
from lexprobe.compose.phrases.phrase_types import ADJECTIVE_NOUN, SUBJECT_VERB_OBJECT
from lexprobe.spaces.space import Space
from lexprobe.spaces.train import train_space
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.study.composition import AdditiveSettings, FittedSettings, LexicalFunctionSettings
from lexprobe.study.models import CountSettings
from lexprobe.tasks.benchmarks.items import Items
from lexprobe.tasks.benchmarks.kind import Trial
from lexprobe.tasks.phrases.acceptability import measures
from lexprobe.tasks.phrases.held_out import ranks

N_WORDS, DIM = 20_000, 300


def observing(model):
    def stage(folder, scale):
        store = parsed_store(folder, 100_000 * scale)
        out = folder / f"phrase-space-{scale}"
        if not out.exists():
            train_space(store, CountSettings(dim=100, window=5), out, threads=1)
        space = Space.load(out)
        space = replace(space, meta={**space.meta, "model": model or space.meta["model"]})
        return tokens(100_000 * scale), lambda: observe_phrases(
            store, space, FittedSettings(), threads=1
        )

    return stage


def random_phrases(phrase_type, n_phrases):
    """A word's number of phrases falls with its rank, as in a corpus."""
    random = np.random.default_rng(0)
    vectors = random.standard_normal((N_WORDS + n_phrases, DIM), np.float32)
    space = Space([f"w{n}" for n in range(N_WORDS)], vectors[:N_WORDS])
    words = (N_WORDS ** random.random((n_phrases, phrase_type.n_words))).astype(np.int64)
    words[:, phrase_type.functor] = 20 * 50 ** random.random(n_phrases)
    return space, Examples(words, np.full(n_phrases, 10), vectors[N_WORDS:])


def fitting(phrase_type):
    def stage(folder, scale):
        space, examples = random_phrases(phrase_type, 3000 * scale)
        tested, observed = examples.words[:200], {phrase_type.name: examples}

        def work():
            Composer(space, LexicalFunctionSettings(), observed).compose(phrase_type, tested)

        def with_scikit_learn():
            for word in np.unique(tested[:, 0]):
                own = examples.words[:, 0] == word
                nouns = unit_or_nan(space.vectors[examples.words[own, 1]])
                if len(nouns) > 1:
                    fitted = RidgeCV(PENALTIES).fit(nouns, unit_or_nan(examples.vectors[own]))
                    fitted.predict(unit_or_nan(space.vectors[tested[tested[:, 0] == word, 1]]))

        peers = {"scikit-learn": with_scikit_learn} if phrase_type == ADJECTIVE_NOUN else {}
        return f"{len(examples):,} phrases", work, peers

    return stage


def scoring(folder, scale):
    space, examples = random_phrases(ADJECTIVE_NOUN, 100 * scale)
    phrases = [[space.words[row] for row in own] for own in examples.words]
    items = Items({"phrase": phrases, "type": [ADJECTIVE_NOUN.name] * len(phrases)}, space.words)
    composer = Composer(space, AdditiveSettings())

    def work():
        trial = Trial(items, space, BenchmarkSettings(corpus="any", kind="acceptability"))
        ranks(trial, composer, {ADJECTIVE_NOUN.name: examples})
        measures(trial, composer)

    return f"{len(items):,} phrases", work


METHOD = """Phrases are found in parsed Wikipedia. Functions are fitted and scored on random
vectors of 300 dimensions. scikit-learn is a `RidgeCV` with our penalties for each adjective among
the 200 phrases that both sides compose."""
STAGES = {
    "Find phrases and fold them into a count space": observing(None),
    "Find phrases and induce their vectors, as for SGNS": observing({"kind": "sgns"}),
    "Fit lexical functions of adjectives": fitting(ADJECTIVE_NOUN),
    "Fit lexical functions of transitive verbs": fitting(SUBJECT_VERB_OBJECT),
    "Score held-out phrases and acceptability": scoring,
}
