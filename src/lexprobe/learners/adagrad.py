"""A linear map or a one-hidden-layer perceptron, trained by AdaGrad on squared error, in float32.

A layer is one matrix: its weights, and below them each weight's sum of squared gradients. Hidden
units end in a constant 1, whose weights are the biases, and so may the inputs.
"""

from typing import Any, NamedTuple

import numpy as np

from lexprobe.kernels.jit import kernel
from lexprobe.kernels.simd import (
    VECTOR,
    WIDTH,
    Vector,
    emit_call,
    fma,
    instruction,
    load,
    padded_zeros,
    splat,
    store,
)
from lexprobe.kernels.tiles import TILE, add_tile, dot_tile, sigmoid
from lexprobe.runtime.arrays import Float32s, Floats, Int32s

FIRST_SQUARES = 0.1
"""Where each sum of squared gradients starts. It keeps the first steps from being all alike."""


def as_padded(values: Floats, *, with_ones: bool) -> Float32s:
    padded = padded_zeros(len(values), values.shape[1] + 1)
    padded[:, : values.shape[1]] = values
    padded[:, values.shape[1]] = with_ones
    return padded


def new_layer(weights: Floats) -> Float32s:
    """A layer with these (inputs, outputs) weights, and biases of zero."""
    n_inputs, n_outputs = weights.shape
    height = _whole_tiles(n_inputs + 1)
    layer = padded_zeros(2 * height, n_outputs + 1)
    layer[:n_inputs, :n_outputs] = weights
    layer[height:] = FIRST_SQUARES
    return layer


def _whole_tiles(count: int) -> int:
    return -(-count // TILE) * TILE


class Weights(NamedTuple):
    """With no hidden units, the `hidden` layer is empty and `output` reads the inputs."""

    hidden: Float32s
    output: Float32s

    def copy(self) -> Weights:
        twin = Weights(padded_zeros(*self.hidden.shape), padded_zeros(*self.output.shape))
        twin.assign(self)
        return twin

    def assign(self, other: Weights) -> None:
        np.copyto(self.hidden, other.hidden)
        np.copyto(self.output, other.output)


class _Work(NamedTuple):
    """A network's sizes, and its working memory: a row for each word of a batch, in each layer."""

    n_hidden: int
    n_attributes: int
    batch: Float32s
    units: Float32s
    blame: Float32s
    outputs: Float32s
    gradient: Float32s
    places: Int32s


class Trainer:
    """Runs networks of one shape. It owns working memory, so each thread needs its own."""

    def __init__(
        self, dim: int, n_hidden: int, n_attributes: int, batch_size: int, learning_rate: float
    ) -> None:
        self._dim, self._batch_size, self._rate = dim, batch_size, learning_rate
        widths = (dim, n_hidden, n_hidden, n_attributes)
        batch, units, blame, outputs = (
            padded_zeros(_whole_tiles(batch_size), width + 1) for width in widths
        )
        gradient = padded_zeros(TILE, max(widths) + 1).ravel()
        places = np.arange(max(*widths, batch_size) + 2 * TILE, dtype=np.int32)
        self._work = _Work(n_hidden, n_attributes, batch, units, blame, outputs, gradient, places)

    def first_weights(self, spread: float, rng: np.random.Generator) -> Weights:
        """Normal hidden weights, and output weights of zero, so that chance predicts nothing."""
        n_hidden = self._work.n_hidden
        output = new_layer(np.zeros((n_hidden or self._dim, self._work.n_attributes)))
        if not n_hidden:
            return Weights(padded_zeros(0, 1), output)
        return Weights(new_layer(rng.normal(0, spread, (self._dim, n_hidden))), output)

    def train(self, weights: Weights, vectors: Float32s, targets: Float32s, visits: Int32s) -> None:
        """One step for each batch of the rows `visits`. A NaN in `targets` has no error."""
        _train(weights, self._work, vectors, targets, visits, self._batch_size, self._rate)

    def predict(self, weights: Weights, vectors: Float32s, rows: Int32s) -> Float32s:
        return _predict(weights, self._work, vectors, rows)


@instruction(Vector, Vector)
def _sqrt(builder: Any, value: Any) -> Any:
    return emit_call(builder, f"llvm.sqrt.v{WIDTH}f32", VECTOR, value)


@kernel
def _multiply(out: Float32s, vectors: Float32s, layer: Float32s, n: int, index: Int32s) -> None:
    for row in range(0, n, TILE):
        add_tile(out, index, row, vectors, layer, index, 0, len(layer) // 2, 0)


@kernel
def _squash(units: Float32s, n: int, n_hidden: int) -> None:
    """The sigmoid less a half, in place. Centred units train faster, and biases absorb the half."""
    for row in range(n):
        for column in range(0, n_hidden, WIDTH):
            store(units, row, column, sigmoid(load(units, row, column)) - splat(0.5))
        units[row, n_hidden] = 1


@kernel
def _forward(weights: Weights, work: _Work, vectors: Float32s, rows: Int32s) -> Float32s:
    """Fills `batch`, `units` and `outputs` for these rows. Returns what the output layer read."""
    n = len(rows)
    for place in range(n):
        for column in range(0, vectors.shape[1], WIDTH):
            store(work.batch, place, column, load(vectors, rows[place], column))
    if work.n_hidden:
        _multiply(work.units, work.batch, weights.hidden, n, work.places)
        _squash(work.units, n, work.n_hidden)
    below = work.units if work.n_hidden else work.batch
    _multiply(work.outputs, below, weights.output, n, work.places)
    return below


@kernel
def _descend(
    layer: Float32s, below: Float32s, errors: Float32s, n: int, rate: float, work: _Work
) -> None:
    """One AdaGrad step. The gradient is used tile by tile, while it is in the nearest cache."""
    height, width = len(layer) // 2, layer.shape[1]
    gradient, step = work.gradient[: TILE * width].reshape(TILE, width), splat(rate)
    for top in range(0, height, TILE):
        add_tile(gradient, work.places, 0, below.T[top:], errors, work.places, 0, n, 0)
        for row in range(top, top + TILE):
            for column in range(0, width, WIDTH):
                slope = load(gradient, row - top, column)
                squares = fma(slope, slope, load(layer, height + row, column))
                store(layer, height + row, column, squares)
                store(layer, row, column, load(layer, row, column) - step * slope / _sqrt(squares))


@kernel
def _train(
    weights: Weights,
    work: _Work,
    vectors: Float32s,
    targets: Float32s,
    visits: Int32s,
    batch_size: int,
    rate: float,
) -> None:
    n_hidden, n_attributes, batch, units, blame, errors, _, places = work
    for start in range(0, len(visits), batch_size):
        rows = visits[start : start + batch_size]
        n = len(rows)
        below = _forward(weights, work, vectors, rows)
        for place in range(n):
            error, target = errors[place], targets[rows[place]]
            for column in range(n_attributes):
                wanted = target[column]
                error[column] = error[column] - wanted if wanted == wanted else np.float32(0)
        if n_hidden:
            for place in range(0, n, TILE):
                for unit in range(0, n_hidden, TILE):
                    dot_tile(blame, errors, places, place, weights.output, places, unit)
            for place in range(n):
                for column in range(0, n_hidden, WIDTH):
                    value = load(units, place, column)
                    slope = splat(0.25) - value * value
                    store(blame, place, column, load(blame, place, column) * slope)
                blame[place, n_hidden] = 0
            _descend(weights.hidden, batch, blame, n, rate, work)
        _descend(weights.output, below, errors, n, rate, work)


@kernel
def _predict(weights: Weights, work: _Work, vectors: Float32s, rows: Int32s) -> Float32s:
    predictions = np.empty((len(rows), work.n_attributes), dtype=np.float32)
    for start in range(0, len(rows), len(work.batch)):
        some = rows[start : start + len(work.batch)]
        _forward(weights, work, vectors, some)
        for place in range(len(some)):
            for column in range(work.n_attributes):
                predictions[start + place, column] = work.outputs[place, column]
    return predictions
