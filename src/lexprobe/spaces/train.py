"""Train any model on a token store and save its space."""

import hashlib
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from lexprobe.corpus.store import TokenStore
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.files import check_can_store
from lexprobe.runtime.sources import source_digest
from lexprobe.spaces.job import Fitted, Job
from lexprobe.spaces.space import KIND, Space
from lexprobe.study.models import ModelSettings


def train_space(
    store: TokenStore,
    model: ModelSettings,
    out: Path,
    *,
    counts: Sequence[Path] = (),
    scratch: Path | None = None,
    threads: int,
) -> Space:
    """Train `model`, going on from the checkpoint of an interrupted run if there is one.

    `counts` are the folders from `count_part`, in order; without them, a model that needs counts
    makes its own. `scratch` holds checkpoints and working files, by default beside `out`.
    """
    check_can_store(out, KIND)
    if "dim" not in model.idle() and model.dim > len(store.words):
        raise UserError(
            f"dim is {model.dim}, but the corpus has only {len(store.words)} words that reach "
            "min_count. Lower dim or min_count, or give more text."
        )
    out = out.resolve()
    scratch = scratch or out.with_name(f".{out.name}.training")
    with _own_folder(scratch, _fingerprint(store, model)) as folder:
        if (contexts := model.counting()) and not counts:
            from lexprobe.spaces.counts.counting import count_part

            counts = [folder / "counts"]
            count_part(store, contexts, counts[0], threads=threads)
        result = model.function()(Job(store, list(counts), folder, threads), model)
        fitted = result if isinstance(result, Fitted) else Fitted(result, {})
        meta = {
            "model": model.model_dump(mode="json"),
            "normalising": store.meta["normalising"],
            "n_tokens": store.meta["n_tokens"],
        }
        space = Space(store.words, fitted.vectors, meta | _facts(fitted), store.counts)
        space.save(out)
    return space


def derive_space(base: Space, model: ModelSettings, out: Path) -> None:
    """Save what `train_space` would for `model`, given the space of `model.base()`."""
    fitted = Fitted(base.vectors, base.meta.get("fit", {}))
    if derive := model.derivation():
        fitted = derive(fitted, model)
    meta = {**base.meta, "model": model.model_dump(mode="json"), **_facts(fitted)}
    replace(base, vectors=fitted.vectors, meta=meta).save(out)


def _facts(fitted: Fitted) -> dict[str, Any]:
    return {"fit": fitted.facts} if fitted.facts else {}


def _fingerprint(store: TokenStore, model: ModelSettings) -> str:
    """Tells a run's own checkpoints from those of another corpus, setting or trainer."""
    trainer = source_digest(model.function().__module__)
    facts = [store.meta["digest"], store.stop, model.model_dump_json(), trainer]
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


@contextmanager
def _own_folder(scratch: Path, fingerprint: str) -> Iterator[Path]:
    """A folder that stays after a kill, Ctrl-C or a full disk, and goes after any other end."""
    folder = scratch / f"run-{fingerprint}"
    lock = FileLock(scratch / "lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise UserError(f"Another run is training this space, in {scratch}. Wait for it.") from None
    except NotImplementedError:  # some cluster file systems have no locks
        pass

    def remove() -> None:
        shutil.rmtree(folder, ignore_errors=True)  # NFS keeps files that are still mapped
        (scratch / "lock").unlink(missing_ok=True)
        if not any(scratch.iterdir()):
            scratch.rmdir()

    try:
        for stale in set(scratch.glob("run-*")) - {folder}:
            shutil.rmtree(stale)
        folder.mkdir(exist_ok=True)
        yield folder
    except UserError:
        remove()
        raise
    else:
        remove()
    finally:
        lock.release()
