import os
import subprocess
import sys

import numpy as np
import pytest

from lexprobe.kernels.jit import lean_kernel
from lexprobe.kernels.simd import WIDTH, padded_zeros
from lexprobe.kernels.tiles import add_tile, dot_tile


@lean_kernel
def both_products(scores, out, a, rows, weights, first_blank):
    dot_tile(scores, a, rows, 4, a, rows, 0)
    add_tile(out, rows, 0, weights.T, a, rows, 2, 7, first_blank)


@pytest.mark.parametrize("dim", [1, 16, 30, 48, 64, 300])
def test_tiles_equal_numpy(dim):
    rng = np.random.default_rng(dim)
    a, out, scores = padded_zeros(9, dim), padded_zeros(9, dim), padded_zeros(8, 8)
    a[:, :dim], out[:, :dim] = rng.normal(size=(2, 9, dim))
    rows = np.array([3, 8, 3, 0, 5, 1, 1, 7], dtype=np.int32)
    weights = rng.normal(size=(8, 8)).astype(np.float32)
    expected = out.copy()
    expected[8] = 0
    np.add.at(expected, rows[:4], weights.T[:4, 2:7] @ a[rows[2:7]])

    both_products(scores, out, a, rows, weights, 8)

    np.testing.assert_allclose(scores[4:, :4], a[rows[4:]] @ a[rows[:4]].T, atol=1e-4)
    np.testing.assert_allclose(out, expected, atol=1e-5)


@pytest.mark.skipif(WIDTH == 8, reason="the test above has run at this width")
def test_tiles_on_a_cpu_with_narrow_registers():
    test = f"{__file__}::test_tiles_equal_numpy"
    environment = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    subprocess.run([sys.executable, "-m", "pytest", "-q", test], env=environment, check=True)
