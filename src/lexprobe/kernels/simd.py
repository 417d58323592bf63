"""The CPU's float32 vector registers as a Numba type, for loops that LLVM would leave scalar.

In a kernel, `load(matrix, row, column)` gives `WIDTH` neighbouring values as one `Vector`, with
`+ - * /`. Matrices are C-ordered, from `padded_zeros`, and no bound is checked.
"""

import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import config, types
from numba.extending import intrinsic, models, overload, register_model

from lexprobe.runtime.arrays import Float32s


def _compiles_for_avx512() -> bool:
    if config.CPU_FEATURES is not None:
        return "+avx512f" in config.CPU_FEATURES
    try:
        return bool(config.ENABLE_AVX and binding.get_host_cpu_features().get("avx512f"))
    except RuntimeError:  # LLVM cannot tell on every platform
        return False


WIDTH = 16 if _compiles_for_avx512() else 8
LINE = 16  # float32 values in a cache line
VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
INT32 = ir.IntType(32)

Emit = Callable[..., Any]


def padded_zeros(n_rows: int, n_columns: int) -> Float32s:
    """Zeros whose rows start on a cache line, with columns added to fill the last one."""
    width = -(-n_columns // LINE) * LINE
    flat = np.zeros(n_rows * width + LINE, dtype=np.float32)
    skip = -flat.ctypes.data // flat.itemsize % LINE
    return flat[skip : skip + n_rows * width].reshape(n_rows, width)


class VectorType(types.Type):  # type: ignore[misc]
    pass


Vector = VectorType("float32_vector")
register_model(VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, VECTOR))


def instruction(result: Any, *parameters: Any) -> Callable[[Emit], Any]:
    """Make `emit(builder, *arguments)`, which writes LLVM IR, callable in kernels.

    Arguments are converted to `parameters`. None stands for any array, which arrives unpacked.
    """

    def define(emit: Emit) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            arguments = [
                context.make_array(kind)(context, builder, value) if wanted is None else value
                for wanted, kind, value in zip(parameters, signature.args, values, strict=True)
            ]
            value = emit(builder, *arguments)
            return context.get_dummy_value() if result is types.void else value

        def typed(context: Any, *given: Any) -> Any:
            return result(*(p or g for p, g in zip(parameters, given, strict=True))), generate

        # Numba goes by the signature, and would pack `*given` into one tuple.
        return intrinsic(functools.wraps(emit)(typed))

    return define


def emit_call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    """Call a function of LLVM or of the C library."""
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(builder.module.declare_intrinsic(name, fnty=kind), arguments)


def emit_address(builder: Any, matrix: Any, row: Any, column: Any) -> Any:
    width = builder.extract_value(matrix.shape, 1)
    return builder.gep(matrix.data, [builder.add(builder.mul(row, width), column)])


def emit_load(builder: Any, address: Any) -> Any:
    return builder.load(builder.bitcast(address, VECTOR.as_pointer()), align=4)


def emit_store(builder: Any, address: Any, value: Any) -> None:
    builder.store(value, builder.bitcast(address, VECTOR.as_pointer()), align=4)


def emit_shuffle(builder: Any, left: Any, right: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(left, right, ir.Constant(ir.VectorType(INT32, len(picks)), picks))


def emit_splat(builder: Any, value: Any) -> Any:
    first = builder.insert_element(VECTOR(ir.Undefined), value, INT32(0))
    return emit_shuffle(builder, first, first, [0] * WIDTH)


def emit_fma(builder: Any, left: Any, right: Any, addend: Any) -> Any:
    return emit_call(builder, f"llvm.fmuladd.v{WIDTH}f32", VECTOR, left, right, addend)


def _emit_total(builder: Any, value: Any) -> Any:
    while (half := value.type.count // 2) > 0:
        low = emit_shuffle(builder, value, value, list(range(half)))
        value = builder.fadd(low, emit_shuffle(builder, value, value, list(range(half, 2 * half))))
    return builder.extract_element(value, INT32(0))


def _emit_clip(builder: Any, value: Any, low: Any, high: Any) -> Any:
    value = builder.select(builder.fcmp_ordered("<", value, low), low, value)
    return builder.select(builder.fcmp_ordered(">", value, high), high, value)


splat = instruction(Vector, types.float32)(emit_splat)
fma = instruction(Vector, Vector, Vector, Vector)(emit_fma)
clip = instruction(Vector, Vector, Vector, Vector)(_emit_clip)
total = instruction(types.float32, Vector)(_emit_total)


@instruction(types.int64, types.int64)
def trailing_zeros(builder: Any, bits: Any) -> Any:
    return builder.cttz(bits, ir.IntType(1)(0))


@instruction(Vector, None, types.intp, types.intp)
def load(builder: Any, matrix: Any, row: Any, column: Any) -> Any:
    return emit_load(builder, emit_address(builder, matrix, row, column))


@instruction(types.void, None, types.intp, types.intp, Vector)
def store(builder: Any, matrix: Any, row: Any, column: Any, value: Any) -> None:
    emit_store(builder, emit_address(builder, matrix, row, column), value)


def _prefetcher(*, to_write: bool) -> Any:
    @instruction(types.void, None, types.intp)
    def prefetch(builder: Any, array: Any, flat_index: Any) -> None:
        """Start to fetch an element's cache line. An index past the array does no harm."""
        address = builder.bitcast(builder.gep(array.data, [flat_index]), ir.IntType(8).as_pointer())
        writes, into_level_2, as_data = INT32(int(to_write)), INT32(2), INT32(1)
        emit_call(
            builder, "llvm.prefetch.p0", ir.VoidType(), address, writes, into_level_2, as_data
        )

    return prefetch


prefetch = _prefetcher(to_write=False)
prefetch_to_write = _prefetcher(to_write=True)  # also takes the line from other cores' caches


def _define_operator(symbol: Any, name: str) -> None:
    apply = instruction(Vector, Vector, Vector)(lambda builder, a, b: getattr(builder, name)(a, b))

    def select(left: Any, right: Any) -> Any:
        return (lambda left, right: apply(left, right)) if left == right == Vector else None

    overload(symbol, strict=False)(select)


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")
