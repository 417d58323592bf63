"""The logistic function on a `simd.Vector`."""

from typing import Any

from lexprobe.kernels.jit import lean_kernel
from lexprobe.kernels.simd import clip, fma, splat


@lean_kernel
def sigmoid(values: Any) -> Any:
    """exp(-x) is the 32nd power of a short Taylor series; past ±16 the sigmoid is flat."""
    small, one = clip(values, splat(-16), splat(16)) * splat(-1 / 32), splat(1)
    power = fma(fma(small, splat(1 / 120), splat(1 / 24)), small, splat(1 / 6))
    power = fma(fma(fma(power, small, splat(1 / 2)), small, one), small, one)
    for _ in range(5):
        power = power * power
    return one / (one + power)
