"""Spaces from text and from images."""

import os
from collections.abc import Iterable
from typing import Any

from lexprobe.api.calls import StrPath, as_path, is_list, public, thread_count
from lexprobe.api.corpora import CorpusLike, corpus_section
from lexprobe.api.data import names_among
from lexprobe.api.places import check_folder, check_space_folder
from lexprobe.api.settings import Section, changes_in, model_named, settle
from lexprobe.api.vectors import WordSpace
from lexprobe.data.files import list_files
from lexprobe.runtime.scratch import scratch_folder


@public
def train(
    corpus: CorpusLike,
    model: str = "sgns",
    *,
    out: StrPath | None = None,
    threads: int | None = None,
    **settings: Any,
) -> WordSpace:
    """Train word vectors: "sgns", "glove", or "ppmi" (also named "count").

    `corpus` is a file, folder, glob or catalogue name, or a list of those, of texts or of lists of
    tokens. Settings are those of a study's corpus and model, such as `dim=100` and `min_count=2`.
    With `out`, the space is also saved there, and an interrupted call goes on from its last epoch.
    """
    from lexprobe.corpus.build import build_store
    from lexprobe.spaces.train import gives_sparse, train_space

    threads, folder = thread_count(threads), None if out is None else as_path("out", out)
    with corpus_section(corpus) as section:
        texts, own = settle(changes_in(settings), corpus=section, model=model_named(model))
        if folder:
            files = (file for entry in texts.path for file in list_files(entry))
            check_space_folder(folder, files, sparse=gives_sparse(own))
        # Beside the output, since the system's temporary folder is often small or held in memory.
        with scratch_folder(folder and check_folder(folder)) as work:
            store = build_store(texts, work / "tokens", threads=threads)
            space = train_space(store, own, folder or work / "space", threads=threads)
    return WordSpace.of(space, str(folder or WordSpace.source))


@public
def images(
    sources: StrPath | Iterable[StrPath],
    *,
    out: StrPath | None = None,
    threads: int | None = None,
    **settings: Any,
) -> WordSpace:
    """Make word vectors from folders, globs, archives or catalogue names of images.

    An image's word is the name of its sub-folder, or else its own. Settings are those of a study's
    `images`, such as `encoder`. With `out`, the space is also saved there.
    """
    from lexprobe.spaces.grounded.from_images import space_from_images
    from lexprobe.study.images import ImageSettings

    items: Any = sources if is_list(sources) else [sources]
    items = [one if isinstance(one, str) else as_path("sources", one) for one in items]
    names = names_among(items, "images")
    given = {"dataset": names, "path": [os.fspath(one) for one in items if one not in names]}
    (own,) = settle(changes_in(settings), images=Section(ImageSettings, given, ["shards"]))
    threads = thread_count(threads)
    if out is None:
        with scratch_folder() as work:
            return WordSpace.of(space_from_images(own, work / "space", threads=threads))
    check_space_folder(folder := as_path("out", out), [])
    return WordSpace.of(space_from_images(own, folder, threads=threads), str(folder))
