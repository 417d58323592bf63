"""The paper's two learners, `linear` and `mlp`, with leave-one-out over every word."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from lexprobe.learners.adagrad import Trainer, Weights, as_padded
from lexprobe.learners.fold_tree import Block, FoldTree, epochs_of
from lexprobe.learners.learner import Predictor, Problem
from lexprobe.learners.scaling import input_scaler, random_axes
from lexprobe.runtime.arrays import Float32s, Floats, Int32s
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.progress import Progress
from lexprobe.runtime.threads import map_parts, serial_libraries
from lexprobe.stats.groups import require_groups
from lexprobe.study.learners import NetworkSettings

ORDINARY_DIM = 256
"""AdaGrad moves all weights about equally, so few dimensions learn slowly. Vectors with fewer than
this are lengthened to make up for it."""
FIRST_SPREAD = 0.3
"""Standard deviation of what a hidden unit receives before training."""
DIVERGED_LOSS = 4.0
"""Squared error on the training ratings, over what it was before training."""


@dataclass(frozen=True, eq=False)
class Standardiser:
    """What each attribute is moved and divided by. The mean is NaN if it has no rating."""

    mean: Floats
    deviation: Floats

    @classmethod
    def of(cls, ratings: Floats, settings: NetworkSettings) -> Standardiser:
        rated = ~np.isnan(ratings)
        count = rated.sum(axis=0)
        with np.errstate(invalid="ignore"):
            mean = ratings.sum(axis=0, where=rated) / count
            if not settings.centres_ratings():
                mean *= 0
            deviation = np.sqrt(np.square(ratings - mean).sum(axis=0, where=rated) / count)
        varies = deviation > 1e-12 * np.abs(mean)
        return cls(mean, np.where(varies & settings.standardise_ratings, deviation, 1))

    def apply(self, ratings: Floats) -> Float32s:
        return np.ascontiguousarray((ratings - self.mean) / self.deviation, dtype=np.float32)

    def undo(self, outputs: Float32s) -> Floats:
        return outputs * self.deviation + self.mean


class Network:
    def __init__(self, problem: Problem, settings: NetworkSettings) -> None:
        require_groups(problem.groups)
        self._problem, self._settings = problem, settings
        self._scale = input_scaler(
            problem.vectors, problem.blocks, settings.scaling, centre=settings.has_intercept()
        )
        self._axes, self._dim = None, problem.vectors.shape[1]
        with serial_libraries():
            if settings.scaling != "raw":
                # AdaGrad has a step size per axis, so what it learns would depend on the axes.
                rng = np.random.default_rng([settings.seed, 0, 1])
                axes = random_axes(self._scale(problem.vectors), rng)
                self._dim = axes.shape[1]
                self._axes = axes * max(1.0, math.sqrt(ORDINARY_DIM / self._dim))
            self._padded = self._prepared(problem.vectors)
        squares = np.square(self._padded[:, : self._dim], dtype=np.float64).sum(axis=1)
        self._spread = FIRST_SPREAD / (math.sqrt(squares.mean()) or 1)

    def cross_validate(self, *, threads: int) -> Floats:
        problem, settings = self._problem, self._settings
        shared = settings.sharing == "tree"
        tree = FoldTree(problem.groups, np.random.default_rng(settings.seed), shared=shared)
        predictions = np.empty_like(problem.targets)
        progress = Progress("Leave-one-out", len(predictions))

        def predict_block(block: Block) -> None:
            rng = np.random.default_rng([settings.seed, block.stop])
            trainer = self._trainer()
            # Only words that every fold below trains on may set the scale.
            outside = tree.outside(block)
            standardiser = Standardiser.of(problem.targets[outside], settings)
            targets = standardiser.apply(problem.targets)
            levels = [trainer.first_weights(self._spread, rng)]
            for stage in tree.stages(block, settings.epochs, rng):
                if stage.depth == len(levels):
                    levels.append(levels[-1].copy())
                elif stage.depth:
                    levels[stage.depth].assign(levels[stage.depth - 1])
                weights = levels[stage.depth]
                trainer.train(weights, self._padded, targets, stage.visits)
                if not stage.depth:
                    self._check(trainer, weights, targets, outside)
                if len(stage.held_out):
                    outputs = trainer.predict(weights, self._padded, stage.held_out)
                    predictions[stage.held_out] = standardiser.undo(outputs)
                    progress.advance(len(outputs))

        map_parts(predict_block, tree.blocks, threads)
        return predictions

    def fit(self, *, threads: int) -> Predictor:
        rng = np.random.default_rng(self._settings.seed)
        rows = np.arange(len(self._padded), dtype=np.int32)
        standardiser = Standardiser.of(self._problem.targets, self._settings)
        targets = standardiser.apply(self._problem.targets)
        trainer = self._trainer()
        weights = trainer.first_weights(self._spread, rng)
        trainer.train(weights, self._padded, targets, epochs_of(rows, self._settings.epochs, rng))
        self._check(trainer, weights, targets, rows)
        return partial(self._predict, weights, standardiser)

    def _predict(self, weights: Weights, standardiser: Standardiser, vectors: Floats) -> Floats:
        padded, every = self._prepared(vectors), np.arange(len(vectors), dtype=np.int32)
        return standardiser.undo(self._trainer().predict(weights, padded, every))

    def _prepared(self, vectors: Floats) -> Float32s:
        scaled = self._scale(vectors)
        turned = scaled if self._axes is None else scaled @ self._axes
        return as_padded(turned, with_ones=self._settings.has_intercept())

    def _trainer(self) -> Trainer:
        settings = self._settings
        shape = self._dim, settings.hidden_units(), self._problem.targets.shape[1]
        return Trainer(*shape, settings.batch_size, settings.learning_rate)

    def _check(self, trainer: Trainer, weights: Weights, targets: Float32s, rows: Int32s) -> None:
        rated = ~np.isnan(targets[rows])
        outputs = trainer.predict(weights, self._padded, rows).astype(np.float64)
        at_first = np.square(targets[rows], dtype=np.float64).sum(where=rated)
        # Equal ratings leave only rounding, which may grow many times over and still be nothing.
        loss = np.square(outputs - targets[rows]).sum(where=rated) / max(at_first, 1e-9)
        if not loss <= DIVERGED_LOSS:
            size = f"grew {loss:.3g} times" if np.isfinite(loss) else "overflowed"
            raise UserError(
                f"Training diverged: the squared error on the training ratings {size}. "
                f"Lower the learner's learning_rate from {self._settings.learning_rate:g}."
            )
