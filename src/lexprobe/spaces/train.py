"""Train any model on a token store and save its space."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from lexprobe.corpus.store import TokenStore
from lexprobe.runtime.code import source_digest
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.resume import resumable_folder
from lexprobe.runtime.scratch import scratch_folder
from lexprobe.spaces.space import Space, check_can_save
from lexprobe.spaces.training import Fitted, Training
from lexprobe.study.models import CountSettings, ModelSettings


def train_space(
    store: TokenStore, model: ModelSettings, out: Path, *, counts: Sequence[Path] = (), threads: int
) -> Space:
    """Train `model`, going on from the checkpoint of an interrupted run if there is one.

    `counts` are the folders from `count_part`, in order; without them, a model that needs counts
    makes its own. Checkpoints and working files are in a hidden folder beside `out`.
    """
    check_can_save(out, sparse=gives_sparse(model))
    if "dim" not in model.idle() and model.dim > len(store.words):
        raise UserError(
            f"dim is {model.dim}, but the corpus has only {len(store.words)} words that reach "
            "min_count. Lower dim or min_count, or give more text."
        )
    out = out.resolve()
    scratch = out.with_name(f".{out.name}.training")
    busy = f"Another run is training this space, in {scratch}. Wait for it."
    with (
        resumable_folder(scratch, busy, origin_of(store, model)) as checkpoints,
        scratch_folder(checkpoints) as folder,
    ):
        if (contexts := model.counting()) and not counts:
            from lexprobe.spaces.counts.counting import count_part

            counts = [folder / "counts"]
            count_part(store, contexts, counts[0], threads=threads)
        result = model.function()(
            Training(store, list(counts), folder, threads, checkpoints), model
        )
        fitted = result if isinstance(result, Fitted) else Fitted(result, {})
        meta = {
            "model": model.model_dump(mode="json"),
            "normalising": store.meta["normalising"],
            "n_tokens": store.meta["n_tokens"],
        }
        space = Space(store.words, fitted.vectors, meta | _facts(fitted), store.counts)
        space.save(out)
    return space


def origin_of(store: TokenStore, model: ModelSettings) -> list[object]:
    """What tells a training from one of another corpus, setting or trainer."""
    trainer = source_digest(model.function().__module__)
    return [store.meta["digest"], store.stop, model.model_dump_json(), trainer]


def gives_sparse(model: ModelSettings) -> bool:
    return isinstance(model, CountSettings) and model.reduction == "none"


def derive_space(base: Space, model: ModelSettings, out: Path) -> None:
    """Save what `train_space` would for `model`, given the space of `model.base()`."""
    fitted = Fitted(base.vectors, base.meta.get("fit", {}))
    if derive := model.derivation():
        fitted = derive(fitted, model)
    meta = {**base.meta, "model": model.model_dump(mode="json"), **_facts(fitted)}
    replace(base, vectors=fitted.vectors, meta=meta).save(out)


def _facts(fitted: Fitted) -> dict[str, Any]:
    return {"fit": fitted.facts} if fitted.facts else {}
