import os
import shutil
import subprocess
import sys

import pytest

from lexprobe.runtime.code import PACKAGE

PROGRAM = """
import numpy as np
from lexprobe.corpus.tokens.scan import renumber
ids = np.array([1, -7, 0], np.int32)
renumber(ids, np.array([5, 6], np.int32))
print(ids.tolist(), "compiled" if renumber.stats.cache_misses else "loaded")
"""
LOADED, COMPILED = "[6, -7, 5] loaded\n", "[6, -7, 5] compiled\n"


def start(cache, program=PROGRAM, **variables):
    """A job whose messages are among its output."""
    return subprocess.Popen(
        [sys.executable, "-B", "-c", program],
        env=os.environ | {"NUMBA_CACHE_DIR": str(cache), **variables},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def run(*arguments, **variables):
    return start(*arguments, **variables).communicate(timeout=300)[0]


def test_jobs_that_start_together_compile_once_and_outside_the_install(tmp_path):
    jobs = [start(tmp_path) for _ in range(3)]
    assert sorted(job.communicate()[0] for job in jobs) == [COMPILED, LOADED, LOADED]
    assert list(tmp_path.rglob("scan.renumber-*.nbc"))


def zero_the_machine_code(content):
    """Numba can still unpickle such a file."""
    at = content.index(b"\x7fELF" if sys.platform == "linux" else b"\xcf\xfa\xed\xfe") + 64
    return content[:at] + bytes(512) + content[at + 512 :]


@pytest.mark.parametrize(
    ("files", "damage"),
    [
        pytest.param("*", lambda content: b"", id="emptied"),
        pytest.param("*.nbi", lambda content: content[:-20], id="cut"),
        pytest.param("*.nbc", zero_the_machine_code, id="zero-filled"),
    ],
)
def test_a_damaged_cache_is_rebuilt_silently(tmp_path, files, damage):
    assert run(tmp_path) == COMPILED
    for file in tmp_path.rglob(files):
        if file.is_file():
            file.write_bytes(damage(file.read_bytes()))
    assert [run(tmp_path), run(tmp_path)] == [COMPILED, LOADED]


@pytest.mark.parametrize("read_only", [True, False], ids=["read-only install", "writable install"])
def test_kernels_run_where_no_cache_can_be_made_and_leave_the_install_alone(tmp_path, read_only):
    package = shutil.copytree(
        PACKAGE, tmp_path / "lexprobe", ignore=shutil.ignore_patterns("__pycache__")
    )
    (home := tmp_path / "home").touch()  # not even root can make a folder in a file
    if read_only:
        (package / "corpus" / "__pycache__").touch()
    places = {"HOME": str(home), "XDG_CACHE_HOME": str(home), "PYTHONPATH": str(tmp_path)}
    assert run("", **places) == COMPILED
    assert not list(tmp_path.rglob("*.nbc"))


def test_kernels_run_on_a_full_disk(tmp_path):
    no_room = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    assert run(tmp_path, no_room + PROGRAM) == COMPILED
    assert [run(tmp_path), run(tmp_path)] == [COMPILED, LOADED]
