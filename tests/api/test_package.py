"""What `import lexprobe` offers, what it costs, and what its functions leave alone."""

import ast
import inspect
import subprocess
import sys
from pathlib import Path

import pytest

import lexprobe as lp


def python(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def test_the_stub_names_what_the_package_exports():
    *imports, _, listed = ast.parse(Path(lp.__file__).with_suffix(".pyi").read_text()).body
    homes = {alias.name: node.module for node in imports for alias in node.names}
    assert homes == {name: getattr(lp, name).__module__ for name in lp.__all__}
    assert ast.literal_eval(listed.value) == lp.__all__
    assert set(lp.__all__) <= set(dir(lp))
    assert all(getattr(lp, name).__doc__ for name in lp.__all__)


def test_the_import_loads_nothing_else():
    before, after = (
        python(f"import {name}, sys; print(*sys.modules)").stdout.split()
        for name in ("importlib", "lexprobe")
    )
    assert set(after) - set(before) == {"lexprobe"}


@pytest.mark.parametrize(
    ("args", "unneeded"),
    [
        (["--help"], "numpy pydantic"),
        (["data", "list"], "numpy pandas"),
        (["export", "space", "vectors.bin"], "pandas numba"),
        (["neighbours", "space", "null"], "pandas matplotlib"),
        (["cohesion", "space", "null", "nan", "--set=match=none"], "pandas matplotlib"),
        (["evaluate", "space", "pairs.csv", "--set=kind=similarity"], "pandas matplotlib"),
        (["probe", "space", "norms.csv"], "matplotlib"),
    ],
)
def test_a_command_imports_only_what_it_uses(planted, args, unneeded):
    Path("pairs.csv").write_text("null,nan,1.5\nbao,nan,2.5\nbio,nan,0.5\nbeo,null,1\n")
    code = f"""
import atexit, sys
from lexprobe.cli import main
atexit.register(lambda: print(*sys.modules))
sys.argv[1:] = {args}
main()"""
    assert set(python(code).stdout.splitlines()[-1].split()).isdisjoint(unneeded.split())


def test_functions_only_warn_and_leave_the_process_as_it_was(planted):
    done = python("""
import logging, os, signal, warnings
import matplotlib, numpy, scipy.linalg, threadpoolctl
import lexprobe as lp

def state():
    blas = [one["num_threads"] for one in threadpoolctl.threadpool_info()][:2]
    own = logging.getLogger("lexprobe")
    return (
        dict(dict.items(matplotlib.rcParams)), blas, os.getcwd(), numpy.geterr(),
        signal.getsignal(signal.SIGTERM), signal.getsignal(signal.SIGINT),
        [*logging.root.handlers], logging.root.level, [*own.handlers], [*own.filters], own.level,
    )

before = state()
lp.probe(lp.train("corpus.txt", dim=4), "norms.csv").plot()
assert state() == before
""")
    assert done.stdout == ""
    assert "No vector for 1 of the rated words: unseen" in done.stderr


def test_every_function_shows_its_signature():
    functions = [one for name in lp.__all__ if inspect.isfunction(one := getattr(lp, name))]
    assert all("settings" in inspect.signature(one).parameters for one in (lp.probe, lp.evaluate))
    assert all(str(inspect.signature(one)).startswith("(") for one in functions)
