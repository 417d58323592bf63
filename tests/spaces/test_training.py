import errno
import fcntl
import logging
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support.stores import PARAGRAPH, store_of, topic_store, zipf_store

from lexprobe.runtime.errors import UserError
from lexprobe.spaces.space import Space
from lexprobe.spaces.train import train_space
from lexprobe.study.models import CountSettings, GloveSettings, SgnsSettings

MODELS = [SgnsSettings(dim=24, subsample=0), GloveSettings(dim=24), CountSettings(dim=24)]
GENSIM = pytest.param(
    SgnsSettings(dim=24, subsample=0, epochs=1, engine="gensim"), marks=pytest.mark.gensim
)

KILLED_AFTER_TWO_EPOCHS = """
import os, pathlib, signal, sys
from pydantic import TypeAdapter
from support.stores import zipf_store
from lexprobe.spaces.embeddings import glove
from lexprobe.spaces.embeddings import sgns
from lexprobe.spaces.train import train_space
from lexprobe.study.models import ModelSettings

def die(weights, model, epoch, rate):
    if epoch == 2:
        os.kill(os.getpid(), signal.SIGKILL)

glove.check_not_diverged = sgns.check_not_diverged = die
model = TypeAdapter(ModelSettings).validate_json(sys.argv[1])
train_space(zipf_store(50_000, 300), model, pathlib.Path(sys.argv[2]), threads=1)
"""
NO_FLOCK_FOR_RESULTS = """
import errno, fcntl, os, pathlib, sys

def flock(file, how, flock=fcntl.flock):
    found = os.fstat(file if isinstance(file, int) else file.fileno())
    results = pathlib.Path(sys.argv[2]).parent.rglob("*")
    if any(os.path.samestat(found, path.stat()) for path in results):
        raise OSError(errno.ENOSYS, "Function not implemented")
    flock(file, how)

fcntl.flock = flock
"""


def label(model):
    return getattr(model, "engine", "") + model.kind


def kill_part_way(model, out, setup=""):
    command = [sys.executable, "-c", setup + KILLED_AFTER_TWO_EPOCHS, model.model_dump_json(), out]
    assert subprocess.run(command, cwd=Path(__file__).parents[1]).returncode == -signal.SIGKILL
    assert not out.exists()


@pytest.mark.parametrize("model", [*MODELS, GENSIM], ids=label)
@pytest.mark.parametrize("words_per_topic", [4, 100])
def test_planted_topics_are_recovered(tmp_path, model, words_per_topic):
    train_space(topic_store(12_000, 6, words_per_topic), model, tmp_path / "space", threads=2)
    vectors = Space.load(tmp_path / "space").vectors
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    nearest = (unit @ unit.T - 2 * np.eye(len(unit))).argmax(axis=1)
    assert np.mean(nearest % 6 == np.arange(len(unit)) % 6) > 0.95


@pytest.mark.parametrize("model", [*MODELS, GENSIM], ids=label)
def test_bytes_depend_on_the_seed_and_not_on_threads(tmp_path, model):
    store = zipf_store(100_000, 1500)
    model = model.model_copy(update={"window": 3})
    one, three = (train_space(store, model, tmp_path / str(n), threads=n) for n in (1, 3))
    other = train_space(store, model.model_copy(update={"seed": 2}), tmp_path / "2", threads=1)
    assert one.vectors.tobytes() == three.vectors.tobytes() != other.vectors.tobytes()


@pytest.mark.parametrize("model", MODELS[:2], ids=label)
def test_a_killed_run_resumes_to_the_same_bytes(tmp_path, model, caplog, monkeypatch):
    store = zipf_store(50_000, 300)
    undisturbed = train_space(store, model, tmp_path / "undisturbed", threads=1)
    kill_part_way(model, tmp_path / "space")
    monkeypatch.setattr(logging.getLogger("lexprobe"), "propagate", True)
    with caplog.at_level(logging.INFO, "lexprobe"):
        resumed = train_space(store, model, tmp_path / "space", threads=2)
    assert "Resuming after epoch 2" in caplog.text
    assert resumed.vectors.tobytes() == undisturbed.vectors.tobytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["space", "undisturbed"]


@pytest.mark.parametrize("damage", ["emptied", "zero-filled", "a hole"])
def test_a_damaged_checkpoint_is_not_used(tmp_path, damage):
    store = zipf_store(50_000, 300)
    kill_part_way(MODELS[0], tmp_path / "space")
    (file,) = tmp_path.rglob("run-*.*")
    whole = file.read_bytes()
    hole = whole[:4096] + bytes(4096) + whole[8192:]
    file.write_bytes({"emptied": b"", "zero-filled": bytes(len(whole)), "a hole": hole}[damage])
    spaces = [train_space(store, MODELS[0], tmp_path / name, threads=1) for name in ("space", "b")]
    assert spaces[0].vectors.tobytes() == spaces[1].vectors.tobytes()


def test_without_flock_a_killed_run_does_not_block_the_next(tmp_path, monkeypatch):
    def flock(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    store = zipf_store(50_000, 300)
    calm = train_space(store, MODELS[0], tmp_path / "calm", threads=1)
    kill_part_way(MODELS[0], tmp_path / "space", NO_FLOCK_FOR_RESULTS)
    monkeypatch.setattr(fcntl, "flock", flock)
    resumed = train_space(store, MODELS[0], tmp_path / "space", threads=1)
    assert resumed.vectors.tobytes() == calm.vectors.tobytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["calm", "space"]


def test_a_checkpoint_of_other_settings_is_not_used(tmp_path):
    store, changed = zipf_store(50_000, 300), MODELS[0].model_copy(update={"window": 2})
    kill_part_way(MODELS[0], tmp_path / "space")
    spaces = [train_space(store, changed, tmp_path / name, threads=1) for name in ("space", "new")]
    assert spaces[0].vectors.tobytes() == spaces[1].vectors.tobytes()


@pytest.mark.parametrize("model", MODELS[:2], ids=label)
def test_divergence_names_its_cause_and_writes_nothing(tmp_path, model):
    reckless = model.model_copy(update={"learning_rate": 1e4})
    with pytest.raises(UserError, match=r"diverged in epoch .* Lower learning_rate"):
        train_space(zipf_store(20_000, 100), reckless, tmp_path / "space", threads=2)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("model", [*MODELS, GENSIM], ids=label)
def test_a_word_that_never_has_a_context_gets_no_vector(tmp_path, model):
    store = store_of([*np.random.default_rng(0).integers(40, size=3000), PARAGRAPH, 40], 41)
    vectors = train_space(store, model, tmp_path / "space", threads=1).vectors
    assert vectors.any(axis=1).tolist() == [True] * 40 + [False]


@pytest.mark.parametrize("model", [*MODELS, GENSIM], ids=label)
def test_too_few_words_or_no_windows_are_refused(tmp_path, model):
    with pytest.raises(UserError, match="dim is 24, but the corpus has only 10 words"):
        train_space(zipf_store(500, 10), model, tmp_path / "space", threads=1)
    one_to_a_paragraph = store_of([entry for w in range(40) for entry in (w, PARAGRAPH)], 40)
    with pytest.raises(UserError, match="No two words"):
        train_space(one_to_a_paragraph, model, tmp_path / "space", threads=1)
    assert not list(tmp_path.iterdir())
