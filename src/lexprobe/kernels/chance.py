"""Random numbers for kernels, as a function of a key and a position, so that they need no state."""

import numpy as np

from lexprobe.kernels.jit import lean_kernel


def stream_key(*seeds: int) -> int:
    return int(np.random.SeedSequence(seeds).generate_state(1, np.uint64)[0] >> np.uint64(1))


@lean_kernel
def draw(key: int, position: int) -> int:
    """The top 32 bits of SplitMix64's output at that position."""
    bits = np.uint64(key) + np.uint64(position) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(32))  # type: ignore[return-value]


@lean_kernel
def draw_below(key: int, position: int, limit: int) -> int:
    """A whole number from 0 to `limit` - 1, for limits up to 2^31."""
    return (draw(key, position) * limit) >> 32
