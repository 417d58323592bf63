"""Commands on a full disk, and after a kill."""

import subprocess
import sys
from pathlib import Path

import pytest
from support.faults import file_size_limit
from support.required import gensim

from lexprobe.runtime.resume import run_name

TRAIN = "train", "corpus.txt", "--set", "dim=40", "--set", "max_tokens=1000", "--threads", "1"
COMMANDS = {
    "sgns": (*TRAIN, "--out", "out"),
    "ppmi": (*TRAIN, "--model", "ppmi", "--out", "out"),
    "export": ("export", "space", "out/vectors.txt.gz"),
    "binary": ("export", "space", "out/vectors.bin"),
    "gensim": ("export", "space", "out/vectors.kv"),
    "probe": ("probe", "space", "norms.csv", "--out", "out"),
    "predict": ("predict", "space", "norms.csv", "--out", "out/rated.csv"),
}


def files_in(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
def test_a_full_disk_is_named_and_spares_the_earlier_result(lexprobe, planted, command):
    if command == COMMANDS["gensim"]:
        gensim()
    assert lexprobe(*command).status == 0
    expected = files_in("out")
    with file_size_limit(max(map(len, expected.values())) - 1):
        cut = lexprobe(*command)
    assert cut.status == 2
    assert "There is no room to write in" in cut.err
    assert files_in("out") == expected
    assert lexprobe(*command).status == 0
    assert files_in("out") == expected
    assert not [*Path().rglob(".*")]


@pytest.mark.slow
@pytest.mark.parametrize("moment", ["/ids", run_name("epochs"), "out/vectors"])
def test_train_goes_on_after_a_kill_and_clears_up(lexprobe, planted, moment):
    program = f"""
import os
from lexprobe.cli import main
def replace(source, target, replace=os.replace):
    replace(source, target)
    if os.path.splitext(target)[0].endswith({moment!r}):
        os.kill(os.getpid(), 9)
os.replace = replace
main()
"""
    assert lexprobe(*TRAIN, "--out", "calm").status == 0
    killed = subprocess.run([sys.executable, "-c", program, *TRAIN, "--out", "out"])
    assert (killed.returncode, Path("out/meta.json").exists()) == (-9, False)
    subprocess.run([sys.executable, "-m", "lexprobe", *TRAIN, "--out", "out"], check=True)
    assert sorted(files_in("out").values()) == sorted(files_in("calm").values())
    assert not [*Path().rglob(".*")]
