import numpy as np
import pytest
from support.problems import mean_rho, planted_problem

from lexprobe.learners.adagrad import FIRST_SQUARES, Trainer, as_padded
from lexprobe.learners.fold_tree import FoldTree
from lexprobe.learners.learner import Problem, cross_validate, make_learner
from lexprobe.runtime.errors import UserError
from lexprobe.study.learners import LinearSettings, MlpSettings


def forward(layers, x):
    """What each layer reads, with a 1 for its biases, and the output."""
    sources = [np.column_stack([x, np.ones(len(x))])]
    if len(layers) == 2:
        units = 1 / (1 + np.exp(-sources[0] @ layers[0])) - 0.5
        sources.append(np.column_stack([units, np.ones(len(x))]))
    return sources, sources[-1] @ layers[-1]


def plain_adagrad(layers, x, y, visits, batch_size, rate):
    squares = [np.full_like(layer, FIRST_SQUARES) for layer in layers]
    for start in range(0, len(visits), batch_size):
        rows = visits[start : start + batch_size]
        sources, output = forward(layers, x[rows])
        errors = [np.nan_to_num(output - y[rows])]
        if len(layers) == 2:
            sigmoid = sources[1][:, :-1] + 0.5
            errors.insert(0, errors[0] @ layers[1][:-1].T * sigmoid * (1 - sigmoid))
        for layer, sums, source, error in zip(layers, squares, sources, errors, strict=True):
            gradient = source.T @ error
            sums += gradient**2
            layer -= rate * gradient / np.sqrt(sums)


@pytest.mark.parametrize(
    ("dim", "hidden", "n_attributes", "batch_size"),
    [
        (1, 0, 1, 1),
        (16, 0, 16, 32),
        (5, 1, 2, 3),
        (15, 15, 15, 7),
        (32, 16, 32, 8),
        (70, 150, 65, 32),
    ],
)
def test_training_equals_plain_numpy(dim, hidden, n_attributes, batch_size):
    problem = planted_problem(45, dim, n_attributes, missing=0.2)
    x, y = problem.vectors * 3, problem.targets - 10  # large inputs, so that units saturate
    rng = np.random.default_rng(0)
    visits = rng.integers(45, size=200, dtype=np.int32)
    trainer = Trainer(dim, hidden, n_attributes, batch_size, 0.05)
    weights = trainer.first_weights(0.3, rng)
    layers = [weights.hidden[: dim + 1, :hidden]] if hidden else []
    layers.append(weights.output[: (hidden or dim) + 1, :n_attributes])
    layers = [layer.astype(np.float64) for layer in layers]
    plain_adagrad(layers, x, y, visits, batch_size, 0.05)

    inputs = as_padded(x, with_ones=True)
    trainer.train(weights, inputs, y.astype(np.float32), visits)
    predicted = trainer.predict(weights, inputs, np.arange(45, dtype=np.int32))
    np.testing.assert_allclose(predicted, forward(layers, x)[1], atol=2e-4)


@pytest.mark.parametrize("shared", [True, False])
@pytest.mark.parametrize(("n_words", "sizes"), [(3, ()), (17, ()), (150, (2, 2, 30, 5))])
def test_each_fold_trains_on_exactly_the_words_outside_its_group(shared, n_words, sizes):
    groups = planted_problem(n_words, sizes=sizes).groups
    rng = np.random.default_rng(0)
    tree = FoldTree(groups, rng, shared=shared)
    predicted = []
    for block in tree.blocks:
        path = []
        for stage in tree.stages(block, 3, rng):
            path[stage.depth :] = [stage.visits]
            if len(stage.held_out):
                inside = groups == groups[stage.held_out[0]]
                assert set(stage.held_out) == set(np.flatnonzero(inside))
                assert set(np.concatenate(path)) == set(np.flatnonzero(~inside))
                assert shared or np.array_equal(
                    np.bincount(path[0], minlength=n_words), 3 * ~inside
                )
                predicted += stage.held_out.tolist()
    assert sorted(predicted) == list(range(n_words))


def test_shared_work_grows_as_n_log_n():
    def visits_per_word(n_words):
        rng = np.random.default_rng(0)
        tree = FoldTree(np.arange(n_words), rng, shared=True)
        stages = (stage for block in tree.blocks for stage in tree.stages(block, 2, rng))
        return sum(len(stage.visits) for stage in stages) / n_words

    small, medium, large = map(visits_per_word, (256, 1024, 4096))
    assert 0 < large - medium <= medium - small


@pytest.mark.parametrize("learner", [LinearSettings(), MlpSettings()])
def test_shared_folds_score_as_folds_from_scratch(learner):
    problem = planted_problem(300, 40, 12)
    shared, scratch = (
        mean_rho(cross_validate(problem, settings, threads=2), problem.targets)
        for settings in (learner, learner.model_copy(update={"sharing": "none"}))
    )
    assert shared == pytest.approx(scratch, abs=0.005)


def test_the_perceptron_learns_what_no_linear_map_can():
    vectors = np.random.default_rng(0).normal(size=(300, 3))
    targets = (vectors[:, 0] * vectors[:, 1] / np.square(vectors).sum(axis=1))[:, None]
    problem = Problem(vectors, targets, np.arange(300))
    long = {"epochs": 100, "learning_rate": 0.5}
    assert (
        mean_rho(cross_validate(problem, MlpSettings(hidden=20, **long), threads=1), targets) > 0.9
    )
    assert mean_rho(cross_validate(problem, LinearSettings(**long), threads=1), targets) < 0.2


@pytest.mark.parametrize("kind", [LinearSettings, MlpSettings])
@pytest.mark.parametrize("rate", [1e3, 1e38])
def test_divergence_names_the_learning_rate(kind, rate):
    model = make_learner(planted_problem(), kind(learning_rate=rate, epochs=2))
    for action in (model.cross_validate, model.fit):
        with pytest.raises(UserError, match=r"diverged.*learning_rate"):
            action(threads=2)


def test_equal_ratings_are_not_taken_for_divergence():
    vectors = np.random.default_rng(0).normal(size=(300, 2))
    problem = Problem(vectors, np.full((300, 1), 0.1), np.arange(300))
    np.testing.assert_allclose(cross_validate(problem, LinearSettings(), threads=1), 0.1)


def test_the_seed_matters():
    problem = planted_problem()
    first, second = (cross_validate(problem, MlpSettings(seed=s), threads=1) for s in (1, 2))
    assert not np.array_equal(first, second)


@pytest.mark.parametrize("learner", [LinearSettings(), MlpSettings()])
def test_defaults_learn_from_few_dimensions(learner):
    problem = planted_problem(200, 4, 1)
    assert mean_rho(cross_validate(problem, learner, threads=1), problem.targets) > 0.9
