"""`lexprobe train`."""

from collections.abc import Sequence
from pathlib import Path

from lexprobe.commands.places import check_folder, check_space_folder
from lexprobe.commands.settings import (
    model_named,
    settle,
)
from lexprobe.commands.sources import names_among
from lexprobe.corpus.build import build_store
from lexprobe.data.files import list_files
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.scratch import scratch_folder
from lexprobe.runtime.threads import available_threads
from lexprobe.spaces.train import gives_sparse, train_space
from lexprobe.study.corpora import CorpusSettings


def train(
    sources: Sequence[str], kind: str, out: Path, changes: Sequence[str], threads: int | None
) -> None:
    corpus, model = settle(
        {
            "corpus": (CorpusSettings, _corpus_source(sources)),
            "model": (model_named(kind), {}),
        },
        changes,
    )
    texts = (file for entry in corpus.path for file in list_files(entry))
    check_space_folder(out, texts, sparse=gives_sparse(model))
    threads = threads or available_threads()
    # Beside the output, since the system's temporary folder is often small or held in memory.
    with scratch_folder(check_folder(out)) as holder:
        store = build_store(corpus, holder / "tokens", threads=threads)
        space = train_space(store, model, out, threads=threads)
    print(
        f"Wrote {out}: {len(space.words):,} words in {space.dim} dimensions, "
        f"from {space.meta['n_tokens']:,} tokens."
    )


def _corpus_source(sources: Sequence[str]) -> dict[str, list[str]]:
    names = names_among(sources, "corpus")
    if names and len(names) < len(sources):
        raise UserError(
            f"'{names[0]}' is a catalogue name, and cannot be mixed with paths. "
            "Give its files instead: `lexprobe data list` shows their folder."
        )
    return {"dataset" if names else "path": list(sources)}
