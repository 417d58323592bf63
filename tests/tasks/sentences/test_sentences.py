from dataclasses import replace

import numpy as np
import pytest
from scipy.linalg import block_diag
from scipy.stats import ortho_group, pearsonr, spearmanr
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.metrics import accuracy_score, f1_score
from support.benchmarks import as_sparse
from support.sentences import chain_parses, items_of, planted_rows, synonyms, with_gold

from lexprobe.spaces.space import Space
from lexprobe.study.autoencoder import AutoencoderSettings
from lexprobe.study.composition import AdditiveSettings, WeightedSettings
from lexprobe.tasks.benchmarks.kind import Trial, kind_named
from lexprobe.tasks.benchmarks.sample import Sample
from lexprobe.tasks.sentences import autoencoder
from lexprobe.tasks.sentences import learner as sentences_learner
from lexprobe.tasks.sentences.autoencoder import score_autoencoder
from lexprobe.tasks.sentences.kinds import score
from lexprobe.tasks.sentences.learner import PENALTIES, Features
from lexprobe.tasks.sentences.mixtures import compose, score_mixture
from lexprobe.tasks.sentences.pairs import Pairs
from lexprobe.tasks.sentences.words import running_rows

KINDS = ["relatedness", "entailment", "paraphrase"]
SPACE = synonyms()


def planted(folder, kind, *, with_training=True):
    train = planted_rows(kind, 150, 1) if with_training else None
    return items_of(folder, kind, planted_rows(kind, 100, 2), train)


def all_methods(items, settings, space=SPACE, threads=1):
    trial = Trial(items, space, settings, threads)
    pairs, small = Pairs(trial), AutoencoderSettings(epochs=1, pool=4, max_dim=10)
    return {
        **score(trial),
        **score_mixture(pairs, "weighted", WeightedSettings()),
        **score_autoencoder(pairs, "rae", small, chain_parses(items), None),
    }


def metrics(items, outcomes):
    sample = Sample(items, outcomes, np.flatnonzero(outcomes.covered))
    return {metric.name: metric.draws[0] for metric in kind_named(items.kind).metrics(sample)}


def same(first, second, rows=slice(None)):
    assert list(first) == list(second)
    return all(first[m].values[rows].tobytes() == second[m].values[rows].tobytes() for m in first)


@pytest.mark.parametrize("with_training", [True, False])
@pytest.mark.parametrize("kind", KINDS)
def test_vectors_find_what_word_overlap_cannot(tmp_path, kind, with_training):
    items, settings = planted(tmp_path, kind, with_training=with_training)
    found = all_methods(items, settings)
    main = {method: next(iter(metrics(items, own).values())) for method, own in found.items()}
    assert all(own.covered.all() for own in found.values())
    for method in ("additive", "weighted", "rae"):
        assert min(main[method], main[f"{method}+features"]) > 0.75
    assert not main["overlap+features"] > 0.6
    assert ("majority" in found) == (kind != "relatedness")


@pytest.mark.parametrize("kind", KINDS)
def test_test_labels_move_no_prediction(tmp_path, kind):
    items, settings = planted(tmp_path, kind)
    changed = with_gold(items, [1] * len(items))
    assert same(all_methods(items, settings), all_methods(changed, settings))


def test_test_sentences_move_no_other_prediction(tmp_path):
    rows, train = planted_rows("relatedness", 60, 2), planted_rows("relatedness", 150, 1)
    others = [["the the a1 12", "b2 the b3", 1.0]] * 30
    first, second = (
        all_methods(*items_of(tmp_path, "relatedness", test, train))
        for test in (rows, rows[:30] + others)
    )
    for method in first:
        np.testing.assert_allclose(first[method].values[:30], second[method].values[:30], atol=1e-5)


def test_in_cross_validation_a_fold_does_not_see_its_own_labels(tmp_path):
    items, settings = planted(tmp_path, "relatedness", with_training=False)
    _, fold = next(Pairs(Trial(items, SPACE, settings)).splits())
    gold = np.array(items.columns["gold"])
    gold[fold] = 9
    before, after = all_methods(items, settings), all_methods(with_gold(items, gold), settings)
    assert same(before, after, fold)
    assert not same(before, after)


def test_threads_do_not_change_the_bytes(tmp_path):
    items, settings = planted(tmp_path, "entailment")
    assert same(all_methods(items, settings), all_methods(items, settings, threads=3))


def test_the_order_of_two_paraphrases_is_no_matter(tmp_path):
    rows, train = planted_rows("relatedness", 20, 2), planted_rows("relatedness", 50, 1)
    first, second = (
        all_methods(*items_of(tmp_path, "relatedness", test, train))
        for test in (rows, [[b, a, gold] for a, b, gold in rows])
    )
    for method in first:
        np.testing.assert_allclose(first[method].values, second[method].values, atol=1e-5)


@pytest.mark.parametrize("kind", KINDS)
def test_the_features_of_sums_bring_in_no_axes_or_order_of_rows(tmp_path, kind):
    rows, train = planted_rows(kind, 40, 2), planted_rows(kind, 80, 1)
    turn = ortho_group.rvs(SPACE.dim, random_state=0)
    turned = Space(SPACE.words, (SPACE.vectors @ turn).astype(np.float32))
    found = []
    for space, order in ((SPACE, train), (turned, train[::-1])):
        items, settings = items_of(tmp_path, kind, rows, order)
        found.append(score(Trial(items, space, settings))["additive+features"].values)
    np.testing.assert_allclose(*found, atol=1e-3)


def test_similarities_overlap_and_coverage_by_hand(tmp_path):
    space = Space(["red", "moon", "sun"], np.float32([[3, 4], [1, 2], [2, 0]]))
    rows = [["Red moon!", "red sun", 1], ["red xyz", "moon", 2], ["red xyz abc", "sun", 3]]
    items, settings = items_of(tmp_path, "relatedness", rows)
    found = score(Trial(items, space, settings))
    expected = {
        "additive": [(4 * 5 + 6 * 4) / np.sqrt(52 * 41), 11 / np.sqrt(50 * 5), np.nan],
        "multiplicative": [3 / np.sqrt(73), 11 / np.sqrt(50 * 5), np.nan],
        "overlap": [1 / 3, 0, np.nan],
    }
    for method, values in expected.items():
        np.testing.assert_allclose(found[method].values[:, 0], values, rtol=1e-6)
    assert found["additive"].values[:2, 1].tolist() == [1, 2 / 3]
    assert not found["additive+features"].covered.any()
    strict = Pairs(Trial(items, space, settings.model_copy(update={"min_known": 1})))
    assert strict.covered.tolist() == [True, False, False]
    even = score_mixture(strict, "even", AdditiveSettings(normalise=True))["even"]
    first, second = np.add([0.6, 0.8], [np.array([1, 2]) / np.sqrt(5), [1, 0]])
    cosine = first @ second / np.linalg.norm(first) / np.linalg.norm(second)
    assert even.values[0, 0] == pytest.approx(cosine)


@pytest.mark.parametrize("style", [str.upper, str.title])
def test_sentences_in_capitals_do_not_get_the_vectors_of_acronyms(tmp_path, style):
    space = Space(["us", "we", "US", "Us"], np.float32([[1, 0], [1, 0], [0, 1], [0, 1]]))
    items, settings = items_of(tmp_path, "relatedness", [[style("us"), style("we"), 1]] * 3)
    assert score(Trial(items, space, settings))["additive"].values[0, 0] == pytest.approx(1)


UNKNOWN_WORDS = [
    ["a1 a2 a3 zither", "a1 a2 a3 Zither", 4],
    ["a1 a2 a3 zither", "a1 a2 a3 ukulele", 3],
    ["a1 a2 a3 zither", "a1 a2 a3", 2],
    ["a1 a2 zither-a3", "a1 a2 ukulele-a3", 1],
    ["a1 a2 a3 12", "a1 a2 a3 13", 1],
]


@pytest.mark.parametrize("measure", ["cosine", "euclidean", "lin", "kl"])
@pytest.mark.parametrize("layout", [lambda space: space, as_sparse])
def test_sentences_that_differ_in_an_unknown_word_stay_apart(tmp_path, layout, measure):
    train = planted_rows("relatedness", 150, 1)
    rows = [["a1 a2 a3", "a1 a2 a3", 5], *UNKNOWN_WORDS]
    items, settings = items_of(tmp_path, "relatedness", rows, train, similarity=measure)
    space = layout(replace(SPACE, vectors=np.maximum(SPACE.vectors + 0.5, 0)))
    found = all_methods(items, settings, space)
    for method in ("additive", "multiplicative", "weighted", "overlap"):
        known, equal, *different = found[method].values[:, 0]
        assert equal == pytest.approx(known, abs=1e-3)
        assert max(different) < equal - 0.02


@pytest.mark.parametrize("kind", ["relatedness", "paraphrase"])
def test_every_method_learns_a_label_that_lies_in_the_unknown_words(tmp_path, kind):
    test, train = (
        [
            [f"{known} x{seed}y{n}", f"{known} x{seed}y{n + n % 2}", 1 - n % 2]
            for n, (known, *_) in enumerate(planted_rows(kind, 80, seed))
        ]
        for seed in (1, 2)
    )
    items, settings = items_of(tmp_path, kind, test, train)
    for method, own in all_methods(items, settings).items():
        assert method == "majority" or next(iter(metrics(items, own).values())) > 0.8, method


@pytest.mark.parametrize("measure", ["cosine", "euclidean"])
@pytest.mark.parametrize("layout", [lambda space: space, as_sparse])
def test_in_a_sum_an_unknown_word_is_a_dimension_of_its_own(tmp_path, layout, measure):
    rows = [*UNKNOWN_WORDS, ["a1 zither zither b4 a9", "b1 ukulele zither a7", 2]]
    items, settings = items_of(tmp_path, "relatedness", rows, similarity=measure)
    vectors = block_diag(SPACE.vectors, np.eye(4)).astype(np.float32)
    complete = Space([*SPACE.words, "zither", "ukulele", "12", "13"], vectors)
    found, expected = (
        score_mixture(
            Pairs(Trial(items, space, settings)), "sum", AdditiveSettings(normalise=True)
        )["sum"]
        for space in (layout(SPACE), complete)
    )
    np.testing.assert_allclose(found.values[:, 0], expected.values[:, 0], atol=1e-6)


def test_unknown_words_bring_in_no_axes_units_or_order_of_rows(tmp_path):
    items, settings = items_of(tmp_path, "relatedness", UNKNOWN_WORDS)
    backwards, _ = items_of(tmp_path, "relatedness", UNKNOWN_WORDS[::-1])
    turn = 7 * ortho_group.rvs(SPACE.dim, random_state=0)
    turned = Space(SPACE.words[::-1], (SPACE.vectors[::-1] @ turn).astype(np.float32))
    first = score(Trial(items, SPACE, settings))["additive"].values
    second = score(Trial(backwards, turned, settings))["additive"].values
    np.testing.assert_allclose(first, second[::-1], atol=1e-6)


def test_the_autoencoder_pools_unknown_words_in_their_places(tmp_path, monkeypatch):
    rows, seen = [["a1 zither a2", "ukulele zither a2 a1", 1]], []
    items, settings = items_of(tmp_path, "relatedness", rows, planted_rows("relatedness", 20, 1))
    monkeypatch.setattr(autoencoder, "min_pool", lambda matrix, _: seen.append(matrix) or 0)
    all_methods(items, settings)
    far = np.sqrt(2)
    np.testing.assert_allclose(seen[0][1], [far, 0, far, far, far], atol=1e-6)
    np.testing.assert_allclose([*seen[0][:, 0], seen[0][0, 3]], [far] * 4 + [0], atol=1e-6)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("layout", [lambda space: space, as_sparse])
def test_a_space_without_the_words_gives_undefined_scores(tmp_path, kind, layout):
    items, settings = planted(tmp_path, kind)
    space = layout(Space(["x"], np.ones((1, 3), np.float32)))
    for outcomes in all_methods(items, settings, space).values():
        assert np.isnan(list(metrics(items, outcomes).values())).all()


def test_fitted_weights_quieten_a_frequent_word(tmp_path):
    rng = np.random.default_rng(0)
    test, train = (
        [
            [a + " the" * rng.integers(3), b + " the" * rng.integers(3), gold]
            for a, b, gold in planted_rows("relatedness", 100, seed)
        ]
        for seed in (1, 2)
    )
    items, settings = items_of(tmp_path, "relatedness", test, train)
    found = all_methods(items, settings)
    assert metrics(items, found["weighted"])["pearson"] > 0.7
    assert metrics(items, found["additive"])["pearson"] < 0.5


def test_a_sparse_space_gives_the_dense_one_s_similarities(tmp_path):
    items, settings = planted(tmp_path, "relatedness")
    dense = replace(SPACE, vectors=np.maximum(SPACE.vectors + 0.5, 0))
    sparse = as_sparse(dense)
    first, second = (all_methods(items, settings, space) for space in (dense, sparse))
    assert 0 < np.count_nonzero(first["multiplicative"].values[:, 0]) < len(items)
    assert first["multiplicative+features"].covered.all()
    for method in ("additive", "multiplicative", "weighted", "rae"):
        np.testing.assert_allclose(first[method].values, second[method].values, atol=1e-4)


@pytest.mark.parametrize("measure", ["euclidean", "lin", "kl"])
def test_a_sparse_space_serves_every_measure(tmp_path, measure):
    rows = [*planted_rows("relatedness", 40, 2), ["a1 " * 1000, "b1 " * 999, 4.5]]
    items, settings = items_of(tmp_path, "relatedness", rows, similarity=measure)
    dense = replace(SPACE, vectors=np.maximum(SPACE.vectors + 0.5, 0) / 1000)
    first, second = (score(Trial(items, one, settings)) for one in (dense, as_sparse(dense)))
    for method in ("additive", "multiplicative"):
        assert second[method].covered.all()
        np.testing.assert_allclose(first[method].values, second[method].values, atol=1e-6)


def test_the_product_of_a_long_sentence_does_not_underflow():
    space = Space(["a"], np.float32([[1e-3, 1e-3]]))
    np.testing.assert_allclose(compose(space, [[0] * 1000], None)[0], [[0.5**0.5] * 2])


def test_running_text_finds_the_usual_lemma_and_the_pieces_of_a_word():
    words, meta = ["be", "not", "is"], {"normalising": {"lemmas": "corpus"}}
    space = Space(words, np.eye(3, dtype=np.float32), meta, np.array([900, 50, 2]))
    assert [running_rows(word, space) for word in ("Is", "isn't", "xyz")] == [[0], [0, 1], [-1]]


def test_metrics_agree_with_libraries(tmp_path):
    items, settings = planted(tmp_path, "paraphrase")
    outcomes = score(Trial(items, SPACE, settings))["multiplicative"]
    both, found = (items.columns["gold"], outcomes.values[:, 0]), metrics(items, outcomes)
    assert [found["accuracy"], found["f1"]] == pytest.approx(
        [accuracy_score(*both), f1_score(*both)]
    )
    items, settings = planted(tmp_path, "relatedness")
    outcomes = score(Trial(items, SPACE, settings))["additive"]
    both, found = (items.columns["gold"], outcomes.values[:, 0]), metrics(items, outcomes)
    expected = [pearsonr(*both)[0], spearmanr(*both)[0]]
    assert [found["pearson"], found["spearman"]] == pytest.approx(expected)


def test_the_learners_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    features = Features(rng.normal(size=(300, 2)), rng.normal(size=(300, 40)))
    train, test = np.arange(200), np.arange(200, 300)
    inputs = features.scaled(train)
    ratings = inputs[train, 0] / 10 + inputs[train, 2:].sum(axis=1) + rng.normal(size=200)
    ours = sentences_learner.predict(features, train, ratings, test, labels=False, seed=1)
    theirs = RidgeCV(200 * PENALTIES).fit(inputs[train], ratings).predict(inputs[test])
    np.testing.assert_allclose(ours, theirs, atol=1e-8)

    labels, seen = np.digitize(ratings, [-0.7, 0.7]), inputs[train]
    with_ones = np.column_stack([seen, np.ones(200)])
    start = np.zeros((43, 3))
    found = sentences_learner.logistic(with_ones, seen.var(axis=0), np.eye(3)[labels], 0.01, start)
    peer = LogisticRegression(alpha=200 * 0.01, tol=1e-9, max_iter=1000).fit(seen, labels)
    np.testing.assert_allclose(found[:-1], peer.coef_.T, atol=0.01)
