"""From passages to CoNLL-U, in the pipeline's own labels."""

import gzip
from contextlib import suppress
from functools import partial
from itertools import pairwise
from pathlib import Path

from lexprobe.corpus.parsing.pipeline import BYTES_PER_WORKER, Analysis, load_pipeline
from lexprobe.corpus.parsing.plan import (
    NEW_DOCUMENT,
    NEW_PARAGRAPH,
    RUNS_ON,
    Parsing,
    installed_versions,
    kept_folder,
)
from lexprobe.corpus.processes import in_processes
from lexprobe.runtime.files import staged
from lexprobe.runtime.memo import sha256
from lexprobe.runtime.progress import Progress
from lexprobe.runtime.resume import find_kept, keeping

_COMMENTS = {NEW_DOCUMENT: "# newdoc\n# newpar\n", NEW_PARAGRAPH: "# newpar\n", RUNS_ON: ""}
_COMPRESSION = 3


def annotate_passages(passages: Path, parsing: Parsing, out: Path, *, threads: int) -> None:
    """Write `out` as gzipped CoNLL-U. Its bytes do not depend on `threads`."""
    files = _share(passages, parsing)
    n_bytes = sum(file.stat().st_size for file in files)
    progress = Progress("Parsing", n_bytes)
    workers = max(1, min(threads, n_bytes // BYTES_PER_WORKER))
    batches = (batch for file in files for batch in file.read_bytes().split(b"\n\n")[:-1])
    results = in_processes(partial(_annotate, parsing.pipeline), batches, workers)
    with (
        staged(out) as draft,
        draft.open("wb") as raw,
        gzip.GzipFile("", "wb", _COMPRESSION, raw, mtime=0) as file,
    ):
        for number, (title, text, size) in enumerate(results):
            file.write((text if number else f"# parser = {title}\n{text}").encode())
            progress.advance(size)


def annotate_unless_kept(
    passages: Path, parsing: Parsing, out: Path, code: str, *, threads: int
) -> None:
    """As `annotate_passages`, but passages that the same `code` last parsed are not parsed again.

    Snakemake deletes `out` whenever the passages are extracted anew, though most stay the same. So
    the file has a second name, in a hidden folder. Damage to the one is damage to the other.
    """
    texts = [sha256(file) for file in _share(passages, parsing)]
    origin = code, installed_versions(parsing.pipeline), texts
    if kept := find_kept(kept_folder(out), origin):
        out.unlink(missing_ok=True)
        out.hardlink_to(kept)
        return
    annotate_passages(passages, parsing, out, threads=threads)
    # A file system without links keeps nothing.
    with suppress(OSError), keeping(kept_folder(out), origin) as draft:
        draft.hardlink_to(out)


def _share(passages: Path, parsing: Parsing) -> list[Path]:
    numbers = sorted(int(file.name) for file in passages.glob("[0-9]*"))
    return [
        passages / str(number)
        for number in numbers
        if parsing.first <= number and (parsing.stop is None or number < parsing.stop)
    ]


def _annotate(name: str, batch: bytes) -> tuple[str, str, int]:
    pipeline, lines = load_pipeline(name), batch.decode().split("\n")
    analyses = pipeline.analyse([line[1:] for line in lines])
    texts = (_COMMENTS[line[0]] + _conllu(one) for line, one in zip(lines, analyses, strict=True))
    return pipeline.title, "".join(texts), len(batch)


def _conllu(analysis: Analysis) -> str:
    words, offsets, starts, spaces = analysis
    spaces = [*spaces[:-1], 1]
    lines = []
    for start, stop in pairwise([*starts, len(words)]):
        rows = zip(words[start:stop], offsets[start:stop], spaces[start:stop], strict=True)
        for number, (word, offset, space) in enumerate(rows, 1):
            form, lemma, tag, fine_tag, features, relation = word
            head = (number + offset if offset else 0) if relation else "_"
            lines.append(
                f"{number}\t{form}\t{lemma or '_'}\t{tag or '_'}\t{fine_tag or '_'}\t"
                f"{features or '_'}\t{head}\t{relation or '_'}\t_\t"
                f"{'_' if space else 'SpaceAfter=No'}\n"
            )
        lines.append("\n")
    return "".join(lines)
