"""The unfolding recursive autoencoder (Socher et al. 2011): nodes, loss, gradients and pooling.

With f(x) = tanh(x) / |tanh(x)|, a parent is f([left, right] E + e), and a node p unfolds into the
two halves of p D + d, each through f. Every inner node is unfolded along its own subtree, down to
the words. The loss is the sum of squared distances between the words and what unfolds into them.

All nodes of one height, in all trees, are encoded by one matrix product, and all unfoldings of one
depth by another. Arrays keep the type of the parameters: float32 to train, float64 to check.
"""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexprobe.compose.sentences.trees import Forest
from lexprobe.runtime.arrays import save_array
from lexprobe.runtime.files import staged

Reals = NDArray[np.floating[Any]]

_SHORTEST = 1e-12


@dataclass(frozen=True)
class Autoencoder:
    """E (2 dim, dim), D (dim, 2 dim), e and d are views of the one vector `parameters`."""

    dim: int
    parameters: Reals

    @classmethod
    def initial(cls, dim: int, rng: np.random.Generator) -> Autoencoder:
        """Near the model that averages two children, and unfolds a node into two copies of it."""
        model = cls(dim, np.zeros(4 * dim * dim + 3 * dim, np.float32))
        model.weights[:] = rng.normal(0, 0.05 / np.sqrt(dim), len(model.weights))
        model.encoder[:] += np.tile(np.eye(dim), (2, 1)) / 2
        model.decoder[:] += np.tile(np.eye(dim), (1, 2))
        return model

    @classmethod
    def load(cls, path: Path) -> Autoencoder:
        parameters = np.load(path)
        return cls(math.isqrt(len(parameters) // 4), parameters)

    def save(self, path: Path) -> None:
        with staged(path) as draft:
            save_array(draft, self.parameters)

    @property
    def weights(self) -> Reals:
        return self.parameters[: 4 * self.dim**2]

    @property
    def encoder(self) -> Reals:
        return self.weights[: 2 * self.dim**2].reshape(2 * self.dim, self.dim)

    @property
    def decoder(self) -> Reals:
        return self.weights[2 * self.dim**2 :].reshape(self.dim, 2 * self.dim)

    @property
    def encoder_bias(self) -> Reals:
        return self.parameters[-3 * self.dim : -2 * self.dim]

    @property
    def decoder_bias(self) -> Reals:
        return self.parameters[-2 * self.dim :]


@dataclass(frozen=True)
class _Layer:
    """`outputs` = f(`incoming` W + b), in rows of `dim`. `lengths` are those before normalising."""

    incoming: Reals
    outputs: Reals
    lengths: Reals

    @classmethod
    def forward(cls, incoming: Reals, weights: Reals, bias: Reals, dim: int) -> _Layer:
        sums = incoming @ weights
        sums += bias
        outputs = np.tanh(sums, out=sums).reshape(-1, dim)
        lengths = np.sqrt(_row_dots(outputs, outputs) + _SHORTEST)
        outputs *= 1 / lengths
        return cls(incoming, outputs, lengths)

    def backward(self, slopes: Reals, weights: Reals, of_weights: Reals, of_bias: Reals) -> Reals:
        """From the loss's slopes at the outputs, which are overwritten, to those at `incoming`.

        Adds this layer's share to the gradients `of_weights` and `of_bias`.
        """
        factors = self.outputs * _row_dots(self.outputs, slopes)
        slopes -= factors
        # The slope of tanh over the length: (1 - tanh²) / length, with tanh = output * length.
        np.square(self.outputs, out=factors)
        factors *= -self.lengths
        factors += 1 / self.lengths
        slopes *= factors
        slopes = slopes.reshape(len(self.incoming), -1)
        of_weights += self.incoming.T @ slopes
        of_bias += np.ones(len(slopes), slopes.dtype) @ slopes
        return slopes @ weights.T


def _row_dots(left: Reals, right: Reals) -> Reals:
    dots: Reals = np.vecdot(left, right)
    return dots[:, None]


def encode(model: Autoencoder, forest: Forest, vectors: Reals) -> Reals:
    """(nodes, dim). `vectors` has a row of length 1 for each word that the forest names."""
    return _encode(model, forest, vectors)[0]


def _encode(model: Autoencoder, forest: Forest, vectors: Reals) -> tuple[Reals, list[_Layer]]:
    n_words = len(forest.words)
    nodes = np.empty((n_words + len(forest.children), model.dim), model.parameters.dtype)
    nodes[:n_words] = vectors[forest.words]
    layers = []
    for level in forest.levels:
        pairs = nodes[forest.children[level]].reshape(-1, 2 * model.dim)
        layers.append(_Layer.forward(pairs, model.encoder, model.encoder_bias, model.dim))
        nodes[n_words:][level] = layers[-1].outputs
    return nodes, layers


def loss_and_gradient(
    model: Autoencoder, forest: Forest, vectors: Reals
) -> tuple[float, Reals, int]:
    """The summed loss, its gradient in the layout of `parameters`, and the words unfolded."""
    n_words = len(forest.words)
    nodes, encodings = _encode(model, forest, vectors)
    gradient = Autoencoder(model.dim, np.zeros_like(model.parameters))

    unfoldings = []
    loss, n_unfolded = 0.0, 0
    folded, stands_for = nodes[n_words:], np.arange(len(forest.children))
    while len(folded):
        layer = _Layer.forward(folded, model.decoder, model.decoder_bias, model.dim)
        targets = forest.children[stands_for].ravel()
        inner = np.flatnonzero(targets >= n_words)
        errors = layer.outputs - nodes[targets]
        errors[inner] = 0
        loss += float(np.vdot(errors, errors))
        n_unfolded += len(targets) - len(inner)
        unfoldings.append((layer, errors, inner))
        folded, stands_for = layer.outputs[inner], targets[inner] - n_words

    # These are the slopes of half the loss; the gradient is doubled at the end.
    from_below = folded
    for layer, errors, inner in reversed(unfoldings):
        errors[inner] = from_below
        from_below = layer.backward(errors, model.decoder, gradient.decoder, gradient.decoder_bias)

    slopes = np.concatenate([np.zeros_like(nodes[:n_words]), from_below])
    for level, layer in zip(reversed(forest.levels), reversed(encodings), strict=True):
        of_pairs = layer.backward(
            slopes[n_words:][level], model.encoder, gradient.encoder, gradient.encoder_bias
        )
        slopes[forest.children[level].ravel()] += of_pairs.reshape(-1, model.dim)
    return loss, 2 * gradient.parameters, n_unfolded


def distances(first: Reals, second: Reals) -> Reals:
    """Euclidean, from each row of `first` to each of `second`."""
    # In float32, the rounding of a square near 0 would be a distance of 0.001.
    first, second = first.astype(np.float64), second.astype(np.float64)
    squares = np.vecdot(first, first)[:, None] + np.vecdot(second, second) - 2 * first @ second.T
    found: Reals = np.sqrt(np.maximum(squares, 0))
    return found


def min_pool(matrix: Reals, size: int) -> Reals:
    """Dynamic pooling to (size, size): the least value in each cell of an even grid.

    Of n rows, band i starts at row floor(i n / size). With fewer than `size`, rows repeat.
    """
    for axis, length in enumerate(matrix.shape):
        matrix = np.minimum.reduceat(matrix, np.arange(size) * length // size, axis)
    return matrix
