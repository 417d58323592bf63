import shutil
import subprocess
import sys

import pytest

from lexprobe.runtime.code import PACKAGE, Modules, module_file, read_source

IMPORTS = """
import numpy.linalg
from typing import TYPE_CHECKING
if TYPE_CHECKING:
    import pandas
else:
    import scipy
class Reader:
    def read(self):
        try:
            import yaml
        except ImportError:
            match self:
                case _:
                    from lexprobe.runtime import errors
"""


@pytest.fixture
def read(tmp_path):
    def read_text(text):
        (tmp_path / "module.py").write_text(text)
        return read_source(tmp_path / "module.py")

    return read_text


def test_imports_are_found_at_any_depth_unless_only_a_type_checker_makes_them(read):
    ours = {"lexprobe.runtime", "lexprobe.runtime.errors"}
    others = {"numpy.linalg", "scipy", "yaml", "typing", "typing.TYPE_CHECKING"}
    assert set(read(IMPORTS)["imports"]) == ours | others


def test_code_counts_in_a_digest_and_prose_does_not(read):
    digest = read("def f():\n    return [1]")["digest"]
    assert read('def f():\n    "One."\n    return [\n1,]  # one')["digest"] == digest
    assert read("def f():\n    return [2]")["digest"] != digest


def test_imports_are_followed_through_other_modules(tmp_path):
    start = module_file("lexprobe.kernels.chance")
    reached = Modules(tmp_path).reached_from([start])
    assert module_file("lexprobe.runtime.code") in reached
    assert module_file("lexprobe.runtime.threads") not in reached


def test_a_kernel_is_compiled_again_when_an_imported_constant_changes(tmp_path):
    package = shutil.copytree(PACKAGE, tmp_path / "lexprobe")
    (package / "rated.py").write_text(
        "from lexprobe.rates import RATE\n"
        "from lexprobe.kernels.jit import kernel\n"
        "@kernel\n"
        "def rate():\n"
        "    return RATE\n"
    )
    command = [sys.executable, "-B", "-c", "from lexprobe.rated import rate; print(rate())"]
    for rate in ("1", "2"):
        (package / "rates.py").write_text(f"RATE = {rate}\n")
        environment = {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONPATH": str(tmp_path)}
        assert subprocess.check_output(command, env=environment, text=True).strip() == rate
