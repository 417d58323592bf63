"""What one core can do, and how much of that each training kernel uses."""

import time

import numpy as np

from lexprobe.kernels.simd import padded_zeros
from lexprobe.runtime.progress import Progress
from lexprobe.runtime.threads import serial_libraries
from lexprobe.spaces.embeddings import sgns
from lexprobe.spaces.embeddings.glove import train_glove
from lexprobe.spaces.sparse.products import BLOCK, multiply
from lexprobe.spaces.training import Training
from lexprobe.study.models import GloveSettings, SgnsSettings


def seconds_of(work, n_runs=3):
    def once():
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return min(once() for _ in range(n_runs))


def kernel_shares(store, count_parts, scratch):
    """Useful work only: no padding, and no products outside the windows."""
    square, long = np.ones((2048, 2048), dtype=np.float32), np.ones(1 << 28, dtype=np.float32)
    with serial_libraries():
        sgemm = 2 * 2048**3 / seconds_of(lambda: square @ square) / 1e9
        bandwidth = long.nbytes / seconds_of(lambda: long @ long) / 1e9
    training = Training(store, count_parts, scratch, threads=1, checkpoints=scratch)
    counts, dim = training.counted(), 300

    trainer = sgns.Trainer(store, SgnsSettings(), threads=1)
    sgns_seconds = seconds_of(lambda: trainer.run_epoch(0, Progress("", 0)), 2)
    n_kept = (store.counts * trainer.sampler.keep_chance / 2**32).sum()
    products = trainer.plan.spans[0, ..., 1] - trainer.plan.spans[0, ..., 0] - 1
    sgns_flops = 6 * dim * n_kept * (products.mean() + trainer.sampler.n_shared)

    def glove_seconds(epochs):
        seconds = seconds_of(lambda: train_glove(training, GloveSettings(epochs=epochs)), 1)
        for checkpoint in scratch.glob("run-*"):
            checkpoint.unlink()
        return seconds

    glove_seconds(1)
    glove_epoch = (glove_seconds(3) - glove_seconds(1)) / 2
    block = padded_zeros(counts.n_rows, BLOCK)
    product_seconds = seconds_of(lambda: multiply(counts, block, 1))

    rates = {
        "SGNS": (sgns_flops / sgns_seconds, None),
        # Each cell reads and writes two vectors; the grid keeps most of that in the cache.
        "GloVe": (10 * dim * counts.n_cells / glove_epoch, 16 * dim * counts.n_cells / glove_epoch),
        "SVD's sparse product": (
            2 * BLOCK * counts.n_cells / product_seconds,
            (8 + 4 * BLOCK) * counts.n_cells / product_seconds,
        ),
    }
    kernels = {
        name: {"gflops": flops / 1e9, "gb_per_second": moved and moved / 1e9}
        for name, (flops, moved) in rates.items()
    }
    return {"sgemm_gflops": sgemm, "memory_gb_per_second": bandwidth, "kernels": kernels}
