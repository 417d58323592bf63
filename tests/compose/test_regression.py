import numpy as np
import pytest
from sklearn.linear_model import Ridge

from lexprobe.compose.phrases.regression import Matrix, Tensor

PENALTIES = [0.01, 1.0, 30.0]


def with_one(vectors):
    return np.column_stack([vectors, np.ones(len(vectors))])


def ridge(inputs, targets, penalty):
    return Ridge(penalty, fit_intercept=False).fit(with_one(inputs), targets)


def two_steps(subjects, objects, groups, targets, penalty, new_subjects, new_objects):
    """With every matrix written out."""
    present = np.unique(groups)
    matrices = [ridge(subjects[groups == g], targets[groups == g], penalty).coef_ for g in present]
    second = ridge(objects[present], np.reshape(matrices, (len(present), -1)), penalty)
    found = second.predict(with_one(new_objects)).reshape(-1, *matrices[0].shape)
    return np.einsum("nij,nj->ni", found, with_one(new_subjects))


def transitive(seed=0):
    rng = np.random.default_rng(seed)
    groups = rng.permutation(np.repeat(np.arange(6), [1, 1, 2, 2, 3, 7]))
    return rng.normal(size=(16, 4)), rng.normal(size=(6, 4)), groups, rng.normal(size=(16, 4))


@pytest.mark.parametrize("n", [1, 4, 30])
@pytest.mark.parametrize("penalty", PENALTIES)
def test_a_matrix_is_scikit_learns_ridge(n, penalty):
    rng = np.random.default_rng(n)
    inputs, targets, new = rng.normal(size=(n, 8)), rng.normal(size=(n, 8)), rng.normal(size=(5, 8))
    expected = ridge(inputs, targets, penalty).predict(with_one(new))
    np.testing.assert_allclose(Matrix(inputs, targets).apply(penalty, new), expected, atol=1e-9)


@pytest.mark.parametrize("n", [4, 15])
def test_a_matrixs_left_out_errors_are_those_of_refits(n):
    inputs, targets = np.random.default_rng(n).normal(size=(2, n, 8))

    def error(penalty, i):
        fitted = ridge(np.delete(inputs, i, 0), np.delete(targets, i, 0), penalty)
        return np.sum((fitted.predict(with_one(inputs[[i]])) - targets[i]) ** 2)

    expected = [sum(error(penalty, i) for i in range(n)) for penalty in PENALTIES]
    np.testing.assert_allclose(Matrix(inputs, targets).left_out_errors(PENALTIES), expected)


@pytest.mark.parametrize("penalty", PENALTIES)
def test_a_tensor_is_two_ridge_regressions(penalty):
    examples, new = transitive(), np.random.default_rng(1).normal(size=(2, 5, 4))
    expected = two_steps(*examples, penalty, *new)
    np.testing.assert_allclose(Tensor(*examples).apply(penalty, *new), expected, atol=1e-9)


def test_a_tensors_left_out_errors_are_those_of_refits():
    subjects, objects, groups, targets = transitive()

    def error(penalty, i):
        rest = np.arange(len(groups)) != i
        examples = subjects[rest], objects, groups[rest], targets[rest]
        predicted = two_steps(*examples, penalty, subjects[[i]], objects[groups[[i]]])
        return np.sum((predicted - targets[i]) ** 2)

    expected = [sum(error(penalty, i) for i in range(len(groups))) for penalty in PENALTIES]
    found = Tensor(subjects, objects, groups, targets).left_out_errors(PENALTIES)
    np.testing.assert_allclose(found, expected)


def test_a_planted_matrix_is_recovered():
    rng = np.random.default_rng(0)
    planted, nouns = rng.normal(size=(6, 6)), rng.normal(size=(200, 6))
    fitted = Matrix(nouns, nouns @ planted.T + rng.normal(scale=0.01, size=nouns.shape))
    np.testing.assert_allclose(fitted.apply(1e-3, np.eye(6)).T, planted, atol=0.01)


def test_a_planted_tensor_is_recovered():
    rng = np.random.default_rng(0)
    planted, objects = rng.normal(size=(4, 4, 4)), rng.normal(size=(12, 4))
    groups, subjects = np.repeat(np.arange(12), 15), rng.normal(size=(180, 4))
    sentences = np.einsum("ijk,nj,nk->ni", planted, subjects, objects[groups])
    j, k = np.divmod(np.arange(16), 4)
    found = Tensor(subjects, objects, groups, sentences).apply(1e-6, np.eye(4)[j], np.eye(4)[k])
    np.testing.assert_allclose(found.T.reshape(4, 4, 4), planted, atol=1e-4)
