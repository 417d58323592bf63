import io
import subprocess
import sys

import numpy as np
import pytest
from support.faults import file_size_limit

from lexprobe.runtime.array_files import save_array
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.files import (
    check_can_store,
    read_meta,
    read_words,
    staged,
    stored_folder,
    write_words,
)
from lexprobe.runtime.scratch import scratch_folder


def test_a_failed_write_keeps_the_old_file_and_leaves_nothing_else(tmp_path):
    def write_half():
        with staged(tmp_path / "table") as draft:
            draft.write_text("half")
            raise OSError("disk full")

    (tmp_path / "table").write_text("whole")
    with pytest.raises(OSError, match="disk full"):
        write_half()
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"table": "whole"}


def test_storing_keeps_the_users_other_files(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with stored_folder(tmp_path, "space", 1, {"dim": 3}) as draft:
        (draft / "part").write_text("new")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["meta.json", "notes.txt", "part"]
    assert read_meta(tmp_path, "space", 1) == {"dim": 3}


def test_another_kind_or_a_later_format_is_refused(tmp_path):
    with stored_folder(tmp_path, "space", 2, {}):
        pass
    with pytest.raises(UserError, match="Upgrade"):
        read_meta(tmp_path, "space", 1)
    with pytest.raises(UserError, match="not a token store's"):
        stored_folder(tmp_path, "token store", 1, {}).__enter__()


def test_words_come_back_unchanged(tmp_path):
    words = ["null", "007", "ice cream", "a\u2028b", "a\x0cb", "a\rb", "冰"]
    write_words(tmp_path / "words", words)
    assert read_words(tmp_path / "words") == words


def killed_in(folder, code):
    start = "import os\nfrom pathlib import Path\nfrom lexprobe.runtime.files import *\n"
    assert subprocess.run([sys.executable, "-c", start + code], cwd=folder).returncode == -9


def test_the_next_write_clears_what_a_kill_left_and_spares_live_work(tmp_path):
    code = "with staged(Path('table')) as draft: draft.write_text('half'); os.kill(os.getpid(), 9)"
    with scratch_folder(tmp_path) as live:
        killed_in(tmp_path, code)
        (first,) = set(tmp_path.iterdir()) - {live}
        killed_in(tmp_path, code)
        assert (live.exists(), first.exists(), len(list(tmp_path.iterdir()))) == (True, False, 2)


def test_a_kill_while_files_move_in_is_never_taken_as_finished_and_loses_nothing(tmp_path):
    killed_in(
        tmp_path,
        """
def replace_once(source, target, replace=os.replace):
    replace(source, target)
    if Path(target).name == 'a':
        os.kill(os.getpid(), 9)
os.replace = replace_once
with stored_folder(Path('space'), 'space', 1, {'dim': 3}) as draft:
    (draft / 'a').touch(), (draft / 'b').touch()
""",
    )
    with pytest.raises(UserError, match="not a finished"):
        read_meta(tmp_path / "space", "space", 1)
    check_can_store(tmp_path / "space", "space")
    assert read_meta(tmp_path / "space", "space", 1) == {"dim": 3}
    assert (tmp_path / "space" / "b").exists()


@pytest.mark.parametrize("n_missing", [1, 100, 5000])
def test_an_array_that_does_not_quite_fit_is_an_error_that_names_the_place(tmp_path, n_missing):
    array, expected = np.arange(3000).reshape(3, -1).T, io.BytesIO()
    np.save(expected, array)

    def save():
        with staged(tmp_path / "a.npy") as draft:
            save_array(draft, array)

    with (
        pytest.raises(OSError, match="no room") as end,
        file_size_limit(expected.tell() - n_missing),
    ):
        save()
    assert f"{tmp_path} (" in str(end.value)
    assert list(tmp_path.iterdir()) == []
    save()
    assert (tmp_path / "a.npy").read_bytes() == expected.getvalue()
