import numpy as np
import pytest
from support.benchmarks import random_space

from lexprobe.compose.mixtures import unit_or_nan
from lexprobe.compose.phrases.composer import Composer
from lexprobe.compose.phrases.observed import Examples, load_observed, save_observed
from lexprobe.compose.phrases.phrase_types import (
    ADJECTIVE_NOUN,
    SUBJECT_VERB,
    SUBJECT_VERB_OBJECT,
    TYPES,
    VERB_OBJECT,
)
from lexprobe.runtime.errors import UserError
from lexprobe.spaces.matrices import SparseVectors
from lexprobe.spaces.space import Space
from lexprobe.study.composition import (
    AdditiveSettings,
    LexicalFunctionSettings,
    MultiplicativeSettings,
    WeightedSettings,
)

RED_MOON = np.array([[15, 3, 19, 20], [24, 15, 1, 0]], np.float32)


def observed(phrase_type, words, vectors, counts=None):
    counts = np.full(len(words), 10) if counts is None else counts
    return {phrase_type.name: Examples(words, counts, vectors.astype(np.float32))}


def pairs(functors, arguments):
    return np.array([(functor, argument) for functor in functors for argument in arguments])


def cosines(a, b):
    return np.vecdot(unit_or_nan(a), unit_or_nan(b))


@pytest.mark.parametrize("vectors", [RED_MOON, SparseVectors.of(RED_MOON)])
@pytest.mark.parametrize(
    ("model", "expected"),
    [
        (AdditiveSettings(), [39, 18, 20, 20]),
        (WeightedSettings(weights=(0.4, 0.6)), [20.4, 10.2, 8.2, 8]),
        (MultiplicativeSettings(), [360, 45, 19, 0]),
        (None, [24, 15, 1, 0]),
        (AdditiveSettings(normalise=True), RED_MOON[0] / 995**0.5 + RED_MOON[1] / 802**0.5),
    ],
)
def test_the_lectures_red_moon(vectors, model, expected):
    composer = Composer(Space(["red", "moon"], vectors), model)
    np.testing.assert_allclose(
        composer.compose(ADJECTIVE_NOUN, np.array([[0, 1]]))[0], expected, 1e-6
    )


def test_a_verb_is_the_head_wherever_it_stands():
    composer = Composer(Space([*"abc"], np.eye(3, dtype="f4")), WeightedSettings(weights=(1, 2)))
    assert composer.compose(VERB_OBJECT, np.array([[0, 1]])).tolist() == [[2, 1, 0]]
    assert composer.compose(SUBJECT_VERB, np.array([[0, 1]])).tolist() == [[1, 2, 0]]
    assert composer.compose(SUBJECT_VERB_OBJECT, np.array([[0, 1, 2]])).tolist() == [[1, 2, 1]]


def test_a_product_of_zeros_is_no_vector():
    composer = Composer(Space([*"ab"], np.eye(2, dtype="f4")), MultiplicativeSettings())
    assert np.isnan(composer.compose(ADJECTIVE_NOUN, np.array([[0, 1]]))).all()


def test_planted_weights_are_recovered_from_frequent_phrases():
    space, words = random_space(dim=5), pairs(range(4), range(10, 40))
    vectors = 0.4 * space.vectors[words[:, 0]] + 0.6 * space.vectors[words[:, 1]]
    vectors[100:], counts = 9, np.repeat([3, 2], [100, 20])
    composer = Composer(space, WeightedSettings(), observed(ADJECTIVE_NOUN, words, vectors, counts))
    composer.compose(ADJECTIVE_NOUN, words)
    np.testing.assert_allclose(composer.fits[ADJECTIVE_NOUN].weights, [0.4, 0.6], atol=1e-6)


@pytest.mark.parametrize("prior", ["additive", "identity", "zero"])
def test_each_adjective_learns_its_own_planted_matrix(prior):
    space, rng = random_space(dim=5), np.random.default_rng(1)
    rotations = np.linalg.qr(rng.normal(size=(3, 5, 5)))[0]

    def truth(words):
        return np.einsum(
            "nij,nj->ni", rotations[words[:, 0]], unit_or_nan(space.vectors[words[:, 1]])
        )

    seen, new = pairs(range(3), range(10, 60)), pairs(range(3), range(60, 80))
    examples = observed(ADJECTIVE_NOUN, seen, truth(seen))
    composer = Composer(space, LexicalFunctionSettings(prior=prior), examples)
    np.testing.assert_allclose(composer.compose(ADJECTIVE_NOUN, new), truth(new), atol=1e-3)


def test_a_transitive_verb_learns_a_planted_tensor():
    space, planted = random_space(dim=3), np.random.default_rng(1).normal(size=(3, 3, 3))

    def triples(subjects, objects):
        words = np.insert(pairs(subjects, objects), 1, 0, axis=1)
        return words, np.einsum("ijk,nj,nk->ni", planted, *space.vectors[words[:, [0, 2]].T])

    examples = observed(SUBJECT_VERB_OBJECT, *triples(range(1, 21), range(21, 41)))
    new, truth = triples(range(50, 60), range(60, 70))
    by_model = [
        cosines(Composer(space, model, examples).compose(SUBJECT_VERB_OBJECT, new), truth).mean()
        for model in (LexicalFunctionSettings(), AdditiveSettings())
    ]
    assert by_model[0] > 0.95
    assert by_model[1] < 0.3


def test_noise_gets_a_large_penalty_and_a_word_without_examples_the_prior():
    space, seen = random_space(dim=20), pairs(range(8), range(10, 40))
    noise = np.random.default_rng(1).normal(size=(len(seen), 20))
    examples = observed(ADJECTIVE_NOUN, seen, space.vectors[seen].sum(axis=1) + noise)
    composer = Composer(space, LexicalFunctionSettings(), examples)
    composed = composer.compose(ADJECTIVE_NOUN, np.array([[100, 101]]))
    assert composer.fits[ADJECTIVE_NOUN].functions.penalty >= 30
    assert cosines(composed[0], unit_or_nan(space.vectors[100:102]).sum(axis=0)) > 0.99

    plain = Composer(space, LexicalFunctionSettings(prior="zero"), examples)
    assert np.isnan(plain.compose(ADJECTIVE_NOUN, np.array([[100, 101]]))).all()
    assert np.isnan(composer.compose(VERB_OBJECT, np.array([[0, 10]]))).all()


def test_stored_phrases_open_only_with_their_own_space(tmp_path):
    space = random_space(dim=5)
    examples = {
        name: Examples(np.ones((2, one.n_words), int), np.array([4, 3]), space.vectors[:2])
        for name, one in TYPES.items()
    }
    save_observed(tmp_path, examples, space)
    assert load_observed(tmp_path, space)["noun_noun"].counts.tolist() == [4, 3]
    with pytest.raises(UserError, match="another space"):
        load_observed(tmp_path, random_space(dim=5, seed=1))
