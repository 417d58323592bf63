import errno
import io
import os
import subprocess
import sys
import zlib

import numpy as np
import pytest
from support.faults import file_size_limit

from lexprobe.runtime.arrays import save_array
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.files import (
    read_meta,
    read_words,
    staged,
    stored_folder,
    write_words,
)
from lexprobe.runtime.integrity import record_of
from lexprobe.runtime.resume import find_kept, keeping, resumable_folder
from lexprobe.runtime.scratch import scratch_folder, sweep_below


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


@pytest.mark.parametrize("setup", ["", "import fcntl; fcntl.flock = lambda *_: os.close(-1)"])
def test_a_kill_while_files_move_in_is_never_taken_as_finished_and_blocks_nothing(tmp_path, setup):
    store(tmp_path / "space", old="1", b="1")
    killed_in(
        tmp_path,
        f"""{setup}
def replace_once(source, target, replace=os.replace):
    replace(source, target)
    if Path(target).name == 'a':
        os.kill(os.getpid(), 9)
os.replace = replace_once
with stored_folder(Path('space'), 'space', 1, dict()) as draft:
    (draft / 'a').touch(), (draft / 'b').touch()
""",
    )
    with pytest.raises(UserError, match="not a finished"):
        read_meta(tmp_path / "space", "space", 1)
    sweep_below(tmp_path)
    store(tmp_path / "space", a="2", b="2")
    assert read_meta(tmp_path / "space", "space", 1) == {}
    assert names_in(tmp_path / "space") == ["a", "b", "meta.json"]


def store(target, **files):
    with stored_folder(target, "space", 1, {}) as draft:
        for name, text in files.items():
            (draft / name).write_text(text)


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_storing_again_replaces_what_was_stored_and_nothing_else(tmp_path):
    store(tmp_path, a="1", b="1")
    (tmp_path / "c").write_text("mine")
    with pytest.raises(UserError, match="c is not part of a space"):
        store(tmp_path, a="2", c="2")
    assert [(tmp_path / name).read_text() for name in "abc"] == ["1", "1", "mine"]
    store(tmp_path, a="2")
    assert names_in(tmp_path) == ["a", "c", "meta.json"]


def test_a_failure_to_store_leaves_the_users_empty_folder(tmp_path):
    (tmp_path / "mine").mkdir()
    for name in ("mine", "new"):
        with pytest.raises(KeyError), stored_folder(tmp_path / name, "space", 1, {}):
            raise KeyError
    assert names_in(tmp_path) == ["mine"]


def test_a_staged_folder_loses_no_file_that_it_does_not_replace(tmp_path):
    def write(text):
        with staged(tmp_path / "out") as draft:
            write_words(draft / "table", [text])

    write("first"), write("second")
    (tmp_path / "out" / "notes").touch()
    with pytest.raises(UserError, match="notes would be lost"):
        write("third")
    assert names_in(tmp_path / "out") == ["notes", "table"]
    assert read_words(tmp_path / "out" / "table") == ["second"]


def test_files_reach_the_disk_before_meta_json_appears(tmp_path, monkeypatch):
    flushed = set()

    def fsync(descriptor):
        if not (tmp_path / "meta.json").exists():
            flushed.add(os.fstat(descriptor).st_ino)

    monkeypatch.setattr(os, "fsync", fsync)
    with scratch_folder(tmp_path) as scratch:
        store(scratch / "passing", a="1")
    assert not flushed
    write_words(tmp_path / "table", ["a"])
    store(tmp_path, a="1", b="2")
    assert {path.stat().st_ino for path in (tmp_path, *tmp_path.iterdir())} <= flushed


def test_a_file_system_that_cannot_flush_is_no_error(tmp_path, monkeypatch):
    def fsync(_):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(os, "fsync", fsync)
    store(tmp_path, a="1")
    assert read_meta(tmp_path, "space", 1) == {}


def test_the_checksum_is_zlibs_whichever_library_computes_it(tmp_path):
    content = np.random.default_rng(0).bytes(1_000_003)
    (tmp_path / "a").write_bytes(content)
    assert record_of(tmp_path / "a") == {"bytes": 1_000_003, "crc32": f"{zlib.crc32(content):08x}"}


def test_sweeping_takes_only_what_is_ours(tmp_path):
    (disk := tmp_path / "scratch").mkdir()
    mine = [".partial-20240101-mybackup", ".partial-notes"]
    for name in mine:
        (disk / name).mkdir()
        (disk / name / "thesis.txt").touch()
    killed_in(disk, "with staged(Path('a')) as draft: draft.touch(); os.kill(os.getpid(), 9)")
    (left,) = set(names_in(disk)) - set(mine)
    (disk / left).rename(disk / ".partial-00000000-anynode_")
    with scratch_folder(disk) as live:
        sweep_below(tmp_path)
        assert names_in(disk) == sorted([*mine, live.name])


def test_a_resumable_folder_removes_only_runs(tmp_path):
    for name in ("run-notes", "run-" + "b" * 16):
        (tmp_path / name).mkdir()
    with resumable_folder(tmp_path, "busy", "a" * 16) as folder:
        with pytest.raises(UserError, match="busy"):
            resumable_folder(tmp_path, "busy", "c" * 16).__enter__()
        assert names_in(tmp_path) == ["lock", folder.name, "run-notes"]
    assert names_in(tmp_path) == ["run-notes"]


def test_kept_work_is_found_for_its_own_origin_until_other_work_is_whole(tmp_path):
    def keep(origin, text):
        with keeping(tmp_path, origin) as draft:
            draft.write_text(text)

    (tmp_path / "run-notes").touch()
    keep("a", "first"), keep("a", "second")
    with pytest.raises(TypeError):
        keep("b", None)
    assert (find_kept(tmp_path, "a").read_text(), find_kept(tmp_path, "b")) == ("second", None)
    keep("b", "third")
    assert names_in(tmp_path) == [find_kept(tmp_path, "b").name, "run-notes"]
    find_kept(tmp_path, "b").write_text("thirt")
    assert find_kept(tmp_path, "b") is None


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
