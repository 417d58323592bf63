import numpy as np
import pytest
from scipy.spatial.distance import cdist

from lexprobe.compose.sentences.autoencoder import (
    Autoencoder,
    distances,
    encode,
    loss_and_gradient,
    min_pool,
)
from lexprobe.compose.sentences.training import train_autoencoder
from lexprobe.compose.sentences.trees import Forest, binary_tree
from lexprobe.study.autoencoder import AutoencoderSettings

DIM = 4


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


@pytest.fixture
def case():
    rng = np.random.default_rng(0)
    sizes = (7, 1, 2, 12, 4)
    trees = [binary_tree(rng.integers(9, size=n), rng.integers(n, size=n)) for n in sizes]
    model = Autoencoder(DIM, rng.normal(0, 0.5, 4 * DIM**2 + 3 * DIM))
    return model, trees, unit(rng.normal(size=(9, DIM)))


def slow_nodes(model, tree, vectors):
    nodes = list(vectors[tree.words])
    for left, right in tree.children:
        pair = np.append(nodes[left], nodes[right])
        nodes.append(unit(np.tanh(pair @ model.encoder + model.encoder_bias)))
    return nodes


def slow_errors(model, tree, vectors):
    nodes, n_words = slow_nodes(model, tree, vectors), len(tree.words)

    def unfold(vector, node):
        if node < n_words:
            return [np.sum((vector - nodes[node]) ** 2)]
        left, right = unit(np.tanh(vector @ model.decoder + model.decoder_bias).reshape(2, DIM))
        first, second = tree.children[node - n_words]
        return unfold(left, first) + unfold(right, second)

    return [error for node in range(n_words, len(nodes)) for error in unfold(nodes[node], node)]


def test_levels_give_what_recursion_gives(case):
    model, trees, vectors = case
    forest = Forest.of(trees)
    nodes = encode(model, forest, vectors)
    for tree, rows in zip(trees, forest.nodes, strict=True):
        np.testing.assert_allclose(nodes[rows], slow_nodes(model, tree, vectors), atol=1e-9)
    errors = [error for tree in trees for error in slow_errors(model, tree, vectors)]
    loss, _, n_unfolded = loss_and_gradient(model, forest, vectors)
    assert (loss, n_unfolded) == (pytest.approx(sum(errors)), len(errors))


def test_the_gradient_passes_a_numerical_check(case):
    model, trees, vectors = case
    forest, step = Forest.of(trees), 1e-6

    def loss(shift):
        return loss_and_gradient(Autoencoder(DIM, model.parameters + shift), forest, vectors)[0]

    shifts = step * np.eye(len(model.parameters))
    numerical = [(loss(shift) - loss(-shift)) / (2 * step) for shift in shifts]
    gradient = loss_and_gradient(model, forest, vectors)[1]
    np.testing.assert_allclose(gradient, numerical, rtol=1e-5, atol=1e-6)


def pairs_that_fit_in_one_vector(n_trees):
    """Words span 3 of 8 dimensions, so a node has room for both of its children."""
    rng = np.random.default_rng(0)
    vectors = unit(rng.normal(size=(50, 3)) @ rng.normal(size=(3, 8))).astype(np.float32)
    return [binary_tree(pair, [1, -1]) for pair in rng.integers(50, size=(n_trees, 2))], vectors


def test_training_learns_to_unfold_unseen_phrases():
    trees, vectors = pairs_that_fit_in_one_vector(700)
    errors = []
    for epochs in (0, 60):
        settings = AutoencoderSettings(epochs=epochs, learning_rate=0.05)
        model, history = train_autoencoder(trees[:600], vectors, settings)
        loss, _, n_unfolded = loss_and_gradient(model, Forest.of(trees[600:]), vectors)
        errors.append(loss / n_unfolded)
    assert errors[1] < 0.05 < 0.4 < errors[0]
    assert history[-1] == pytest.approx(errors[1], rel=0.5)


def test_threads_do_not_change_the_bytes_and_seeds_do():
    trees, vectors = pairs_that_fit_in_one_vector(300)
    one, three, other = (
        train_autoencoder(trees, vectors, AutoencoderSettings(seed=seed), threads=threads)[0]
        for seed, threads in ((1, 1), (1, 3), (2, 1))
    )
    assert one.parameters.dtype == np.float32
    assert one.parameters.tobytes() == three.parameters.tobytes() != other.parameters.tobytes()


def test_long_sentences_and_single_words_are_not_trained_on():
    trees, vectors = pairs_that_fit_in_one_vector(40)
    others = [binary_tree([1], [-1]), binary_tree(range(41), range(1, 42))]
    without, beside = (
        train_autoencoder(given, vectors, AutoencoderSettings())[0]
        for given in (trees, others + trees)
    )
    assert (without.parameters == beside.parameters).all()


def test_pooling_takes_the_least_distance_of_each_cell():
    rng = np.random.default_rng(0)
    first, second = rng.normal(size=(6, 5)), rng.normal(size=(9, 5))
    matrix = distances(first, second)
    np.testing.assert_allclose(matrix, cdist(first, second))
    assert (min_pool(matrix, 3) == matrix.reshape(3, 2, 3, 3).min(axis=(1, 3))).all()


def test_pooling_repeats_the_rows_of_a_short_sentence_and_spreads_a_remainder():
    matrix = np.array([[5.0, 4, 3, 2, 1], [6, 7, 8, 9, 0]])
    assert min_pool(matrix, 4).tolist() == [[5, 4, 3, 1]] * 2 + [[6, 7, 8, 0]] * 2
