"""Skip-gram with negative sampling, in lanes that advance in lock step."""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np

from lexprobe.corpus.store import TokenStore
from lexprobe.kernels.chance import stream_key
from lexprobe.kernels.lockstep import new_board
from lexprobe.kernels.simd import LINE, padded_zeros
from lexprobe.runtime.arrays import Float32s, Ints
from lexprobe.runtime.progress import Progress
from lexprobe.spaces.embeddings.sgns_plan import BATCH, empty_plan, make_sampler, plan_lane
from lexprobe.spaces.embeddings.sgns_step import (
    Routes,
    Schedule,
    Workspace,
    route_rounds,
    run_rounds,
)
from lexprobe.spaces.training import Training, check_not_diverged, only_where_learnt
from lexprobe.study.models import SgnsSettings

BATCHES_PER_PLAN = 8192
FINAL_RATE_SHARE = 0.004  # of the first step size, as in gensim


def train_sgns(training: Training, settings: SgnsSettings) -> Float32s:
    """The input vectors, which maximise log σ(w·c) + Σ log σ(−w·negative) over all windows."""
    trainer = Trainer(training.store, settings, training.threads)
    progress = Progress("SGNS", settings.epochs * len(training.store.ids))
    for epoch in training.epochs(settings.epochs, progress, trainer.learnt):
        trainer.run_epoch(epoch, progress)
        check_not_diverged(trainer.learnt, "SGNS", epoch, settings.learning_rate)
    vectors = trainer.learnt[: len(training.store.words), : settings.dim]
    return only_where_learnt(vectors, (vectors != _first_vectors(len(vectors), settings)).any(1))


def n_lanes_for(n_tokens: int) -> int:
    """More lanes can feed more threads; fewer fit a core's cache and suit a short text."""
    if n_tokens >= 200_000_000:
        return 64
    return min(16, 1 + n_tokens // 20_000)


def n_shared_for(settings: SgnsSettings) -> int:
    """Negatives per batch: about as many as a word would draw alone, over all its contexts.

    A third as many trains 1.7 times as fast, but lowers Binder and SimLex scores by 0.01 to 0.02.
    """
    drawn_alone = (settings.window + 1) * settings.negatives
    return min(128, max(16, drawn_alone // 8 * 8))


class Trainer:
    """`weights` holds the input vectors, a padding row, the same for outputs, then spare rows."""

    def __init__(self, store: TokenStore, settings: SgnsSettings, threads: int) -> None:
        self.store, self.settings = store, settings
        n_words, n_lanes = len(store.words), n_lanes_for(len(store.ids))
        self.threads = min(threads, n_lanes)
        self.sampler = make_sampler(
            store.counts, settings.subsample, store.stop, settings.window, n_shared_for(settings)
        )
        self.stretches = np.array(
            list(pairwise(len(store.ids) * np.arange(n_lanes + 1) // n_lanes))
        )

        n_rounds = min(BATCHES_PER_PLAN, len(store.ids) // BATCH) // n_lanes + 1
        self.plan = empty_plan(n_rounds, n_lanes, self.sampler)
        most_rows = self.plan.rows.shape[2]
        self.routes = Routes(
            np.zeros_like(self.plan.rows),
            np.zeros((n_rounds, n_lanes * most_rows, 4), dtype=np.int32),
            np.zeros(n_rounds, dtype=np.int32),
        )
        self.workspaces = [
            Workspace(
                padded_zeros(BATCH, settings.dim),
                padded_zeros(BATCH, most_rows + LINE),
                padded_zeros(BATCH, most_rows + LINE),
                np.arange(BATCH, dtype=np.int32),
            )
            for _ in range(self.threads)
        ]

        n_rows = 2 * (n_words + 1)
        self.weights = padded_zeros(n_rows + n_lanes * most_rows, settings.dim)
        self.learnt = self.weights[:n_rows]
        self.weights[:n_words, : settings.dim] = _first_vectors(n_words, settings)

    def run_epoch(self, epoch: int, progress: Progress) -> None:
        settings = self.settings
        slope = -settings.learning_rate * (1 - FINAL_RATE_SHARE) / settings.epochs
        rate = settings.learning_rate + slope * epoch
        schedule = Schedule(rate, slope, settings.negatives, self.sampler.n_shared)
        keys = np.array([stream_key(settings.seed, epoch, purpose) for purpose in range(3)])
        cursors, ends = self.stretches.T.copy()
        with ThreadPoolExecutor(self.threads) as pool:
            while (cursors < ends).any():
                before = cursors.sum()
                self._plan(pool, cursors, keys)
                self._run(pool, schedule)
                np.minimum(cursors, ends, out=cursors)
                progress.advance(int(cursors.sum() - before))

    def _plan(self, pool: ThreadPoolExecutor, cursors: Ints, keys: Ints) -> None:
        n_rounds, n_lanes = self.plan.reach.shape
        n_shared = self.sampler.n_shared

        def plan(thread: int) -> None:
            for lane in range(
                thread * n_lanes // self.threads, (thread + 1) * n_lanes // self.threads
            ):
                stretch, cursor = self.stretches[lane], cursors[lane]
                cursors[lane] = plan_lane(
                    self.plan, lane, self.store.ids, stretch, cursor, self.sampler, keys
                )

        def route(thread: int) -> None:
            first, stop = thread * n_rounds // self.threads, (thread + 1) * n_rounds // self.threads
            route_rounds(self.plan, self.routes, first, stop, n_shared, len(self.learnt))

        list(pool.map(plan, range(self.threads)))
        list(pool.map(route, range(self.threads)))

    def _run(self, pool: ThreadPoolExecutor, schedule: Schedule) -> None:
        board = new_board(len(self.stretches) + self.threads)

        def run(thread: int) -> None:
            shared = self.weights, len(self.learnt), self.plan, self.routes, schedule
            run_rounds(*shared, self.workspaces[thread], board, thread, self.threads)

        list(pool.map(run, range(self.threads)))


def _first_vectors(n_words: int, settings: SgnsSettings) -> Float32s:
    vectors = np.random.default_rng(settings.seed).random((n_words, settings.dim), np.float32)
    vectors -= 0.5
    vectors *= 2 / settings.dim
    return vectors
