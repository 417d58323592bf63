"""Fitting the autoencoder to trees, by Adam. The word vectors stay as they are."""

from collections.abc import Sequence

import numpy as np

from lexprobe.compose.autoencoder import Autoencoder, Reals, loss_and_gradient
from lexprobe.compose.trees import Forest, Tree
from lexprobe.runtime.arrays import Float32s
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.threads import map_parts, serial_libraries
from lexprobe.study.autoencoder import AutoencoderSettings

TREES_PER_PART, PARTS_PER_STEP = 32, 4
_MEAN_DECAY, _SQUARE_DECAY, _EPSILON = 0.9, 0.999, 1e-8


def train_autoencoder(
    trees: Sequence[Tree], vectors: Float32s, settings: AutoencoderSettings, *, threads: int = 1
) -> tuple[Autoencoder, list[float]]:
    """The model, and each epoch's mean squared distance between a word and its unfolded copy.

    The trees' words are rows of `vectors`, which have length 1.
    """
    rng = np.random.default_rng(settings.seed)
    model = Autoencoder.initial(vectors.shape[1], rng)
    usable = [tree for tree in trees if 2 <= len(tree.words) <= settings.max_words]
    drawn = [usable[at] for at in rng.permutation(len(usable))[: settings.sentences]]
    if not drawn:
        raise UserError(
            f"The autoencoder has no sentence to train on with 2 to {settings.max_words} words "
            "that have vectors. Raise `max_words`, or check `train_on` and the space's language."
        )
    parts = [
        Forest.of(drawn[first : first + TREES_PER_PART])
        for first in range(0, len(drawn), TREES_PER_PART)
    ]
    starts = range(0, len(parts), PARTS_PER_STEP)
    adam = _Adam(model.parameters, settings.learning_rate, settings.epochs * len(starts))

    def work(part: int) -> tuple[float, Reals, int]:
        return loss_and_gradient(model, parts[part], vectors)

    history = []
    with serial_libraries():
        for _ in range(settings.epochs):
            order, loss, n_unfolded = rng.permutation(len(parts)).tolist(), 0.0, 0
            for start in starts:
                done = map_parts(work, order[start : start + PARTS_PER_STEP], threads)
                losses, gradients, counts = zip(*done, strict=True)
                gradient = np.sum(gradients, axis=0) / sum(counts)
                gradient[: len(model.weights)] += settings.weight_decay * model.weights
                adam.step(gradient)
                loss, n_unfolded = loss + sum(losses), n_unfolded + sum(counts)
            history.append(loss / n_unfolded)
    return model, history


class _Adam:
    """Changes `parameters` in place, with a step size that falls to zero over `n_steps`."""

    def __init__(self, parameters: Reals, rate: float, n_steps: int) -> None:
        self.parameters, self.rate, self.n_steps = parameters, rate, n_steps
        self.mean, self.square = np.zeros_like(parameters), np.zeros_like(parameters)
        self.done = 0

    def step(self, gradient: Reals) -> None:
        rate = self.rate * (1 - self.done / self.n_steps)
        self.done += 1
        self.mean += (1 - _MEAN_DECAY) * (gradient - self.mean)
        self.square += (1 - _SQUARE_DECAY) * (gradient**2 - self.square)
        spread = np.sqrt(self.square / (1 - _SQUARE_DECAY**self.done)) + _EPSILON
        self.parameters -= rate / (1 - _MEAN_DECAY**self.done) * self.mean / spread
