import errno
import fcntl
import threading

import pytest

from lexprobe.runtime.locks import hold_lock, is_held, waiting_for


@pytest.fixture
def no_flock(monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr(fcntl, "flock", refuse)


def test_waiting_ends_when_the_holder_lets_go(tmp_path):
    entered = threading.Event()

    def enter():
        with waiting_for(tmp_path / "lock"):
            entered.set()

    with hold_lock(tmp_path / "lock", "busy"):
        threading.Thread(target=enter, daemon=True).start()
        assert not entered.wait(0.2)
    assert entered.wait(30)


def test_a_thread_does_not_wait_for_itself(tmp_path):
    lock = tmp_path / "new" / "lock"
    with waiting_for(lock):
        with waiting_for(lock):
            assert is_held(lock)
        assert is_held(lock)
    assert is_held(lock) is False


def test_nobody_waits_where_the_lock_cannot_be_made(tmp_path):
    (tmp_path / "file").touch()
    with waiting_for(tmp_path / "file" / "lock"):
        assert is_held(tmp_path / "file" / "lock") is None


def test_without_flock_a_lock_that_was_left_blocks_nobody(tmp_path, no_flock):
    with hold_lock(tmp_path / "lock", "busy"), waiting_for(tmp_path / "lock"):
        assert is_held(tmp_path / "lock") is None
