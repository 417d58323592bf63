"""Steps of independent tasks, shared among threads inside a kernel.

Steps last microseconds, too short for a barrier that sleeps, and a barrier that spins crawls on a
busy machine. So threads claim tasks, and wait only for tasks that are under way: a thread that
lost its core between tasks holds nobody up.

    for step in range(n_steps):
        for task in range(n_tasks):
            if claim(board, task, step):
                ...
                finish(board)
                give_way(thread)
        wait_for(board, (step + 1) * n_tasks)
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from lexprobe.kernels.jit import lean_kernel
from lexprobe.kernels.simd import INT32, emit_address, emit_call, instruction
from lexprobe.runtime.arrays import Ints

_SPINS_BEFORE_YIELDING = 200_000
_INT64 = ir.IntType(64)


def new_board(n_tasks: int) -> Ints:
    """A counter of finished tasks, then each task's next step, on cache lines of their own."""
    return np.zeros((1 + n_tasks, 16), dtype=np.int64)


@lean_kernel
def claim(board: Ints, task: int, step: int) -> bool:
    return bool(_read(board, 1 + task) == step and _advance_from(board, 1 + task, step))


@lean_kernel
def finish(board: Ints) -> None:
    _increment(board, 0)


@lean_kernel
def give_way(thread: int) -> None:
    """Let another program have this core now, not later in the middle of a task.

    Thread 0 never does, so on a busy machine it goes on at the pace of a single thread.
    """
    if thread:
        _yield_core()


@lean_kernel
def wait_for(board: Ints, n_finished: int) -> None:
    spins = 0
    while _read(board, 0) < n_finished:
        spins += 1
        if spins > _SPINS_BEFORE_YIELDING:
            _yield_core()


@instruction(types.int64, None, types.intp)
def _read(builder: Any, board: Any, row: Any) -> Any:
    return builder.load_atomic(emit_address(builder, board, row, _INT64(0)), "acquire", 8)


@instruction(types.boolean, None, types.intp, types.int64)
def _advance_from(builder: Any, board: Any, row: Any, value: Any) -> Any:
    address = emit_address(builder, board, row, _INT64(0))
    outcome = builder.cmpxchg(address, value, builder.add(value, _INT64(1)), "acq_rel", "acquire")
    return builder.extract_value(outcome, 1)


@instruction(types.void, None, types.intp)
def _increment(builder: Any, board: Any, row: Any) -> None:
    builder.atomic_rmw("add", emit_address(builder, board, row, _INT64(0)), _INT64(1), "acq_rel")


@instruction(types.void)
def _yield_core(builder: Any) -> None:
    emit_call(builder, "sched_yield", INT32)
