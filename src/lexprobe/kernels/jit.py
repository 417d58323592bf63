"""Numba kernels that release the GIL and compile once per install."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba

from lexprobe.runtime.code import cache_root, source_digest
from lexprobe.runtime.integrity import checksum
from lexprobe.runtime.locks import waiting_for

# Numba compiles on one thread at a time. A thread must have its turn before it locks a folder, or
# it could hold one that the compiling thread needs.
_turn = threading.RLock()


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile on first use. Edits to what its module imports from lexprobe recompile it.

    Numba notices edits to a kernel's own file alone, so the cache folder's name covers the rest.
    """
    return _compiled(function)


def lean_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """A kernel that allocates nothing, and so is spared the counting of references to arrays."""
    return _compiled(function, _nrt=False)


def _compiled[Function: Callable[..., Any]](function: Function, **options: bool) -> Function:
    module = f"{function.__module__}-{source_digest(function.__module__)}"
    dispatcher = numba.njit(nogil=True, error_model="numpy", **options)(function)
    load_or_compile = dispatcher.compile

    @cache
    def folder() -> Path | None:
        return _cache_in(cache_root() / numba.__version__ / module / function.__name__, dispatcher)

    def compile_in_turn(signature: Any) -> Any:
        with _turn:
            if (kept := folder()) is not None:
                with suppress(OSError), _checked(kept):
                    return load_or_compile(signature)
            return load_or_compile(signature)  # if only the saving failed, the code is at hand

    dispatcher.compile = compile_in_turn
    return cast(Function, dispatcher)


def _cache_in(parent: Path, dispatcher: Any) -> Path | None:
    """The folder in `parent` that now caches the kernel. None if nothing can be written there."""
    config = numba.config
    settings = config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES  # other code keeps its own
    # Numba would fall back on other places, where code goes stale: their names hold no digest.
    config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = str(parent), "UserProvidedCacheLocator"
    try:
        dispatcher.enable_caching()
    except RuntimeError:
        return None
    finally:
        config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = settings
    return Path(dispatcher.stats.cache_path)


@contextmanager
def _checked(folder: Path) -> Iterator[None]:
    """While Numba loads or saves a kernel in `folder`, it holds intact files or none.

    Numba checks nothing, and would run damaged machine code. Jobs that start together wait here
    for the first to compile, and then load its result.
    """
    record = folder / "checksum"
    with waiting_for(folder / "lock"):
        recorded = b""
        with suppress(FileNotFoundError):
            recorded = record.read_bytes()
        if _checksums(folder) != recorded:
            for file in _numbas_files(folder):
                file.unlink(missing_ok=True)
        yield
        if (now := _checksums(folder)) != recorded:
            record.write_bytes(now)


def _numbas_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.nb[ic]"))


def _checksums(folder: Path) -> bytes:
    return "".join(map(checksum, _numbas_files(folder))).encode()
