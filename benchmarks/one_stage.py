"""One stage for `scale.py`, in a process of its own: STAGE FOLDER THREADS SLICE_SECONDS FILE..."""

import json
import shutil
import sys
import time
from pathlib import Path

from lexprobe.corpus.build import build_store
from lexprobe.corpus.store import TokenStore
from lexprobe.runtime.progress import Progress
from lexprobe.study.corpora import CorpusSettings
from lexprobe.study.models import CountSettings, GloveSettings, SgnsSettings

MODELS = {"sgns": SgnsSettings(), "glove": GloveSettings(), "ppmi": CountSettings()}


class SliceOver(Exception):
    pass


def stop_training_after(seconds):
    def advance(progress, amount=1):
        progress._done += amount
        elapsed, share = time.monotonic() - progress._started, progress._done / progress._total
        if progress._label in ("SGNS", "GloVe", "SVD") and elapsed > seconds:
            raise SliceOver({"share": share, "seconds_left": elapsed * (1 - share) / share})

    Progress.advance = advance


def run(stage, folder, threads, slice_seconds, files):
    if stage == "encode":
        corpus = CorpusSettings(path=files, min_count=10)
        store = build_store(corpus, folder / "tokens", threads=threads)
        return {"tokens": store.meta["n_tokens"], "words": len(store.words)}

    from lexprobe.spaces.counts.counting import count_part
    from lexprobe.spaces.sparse.rows import SparseRows
    from lexprobe.spaces.train import train_space

    store, counts = TokenStore.open(folder / "tokens"), folder / "counts"
    if stage == "count":
        # Both trainers get these counts: a window's weights change no cost.
        count_part(store, GloveSettings().counting(), counts, threads=threads)
        return {"cells": SparseRows.open([counts]).n_cells}
    if slice_seconds:
        stop_training_after(slice_seconds)
    try:
        model, out = MODELS[stage], folder / stage
        train_space(store, model, out, counts=[counts], threads=threads)
    except SliceOver as over:
        shutil.rmtree(folder / f".{stage}.training")
        return over.args[0]
    return {}


if __name__ == "__main__":
    stage, folder, threads, slice_seconds, *files = sys.argv[1:]
    print(json.dumps(run(stage, Path(folder), int(threads), float(slice_seconds), files)))
