"""Annotating a corpus, and reading the corpora that are Python's work."""

import csv
import os
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from benchmarks.corpora import TREEBANK, text_file
from lexprobe.corpus.annotate import annotate_passages
from lexprobe.corpus.build import build_store
from lexprobe.corpus.parsing_plan import Parsing
from lexprobe.corpus.passages import extract_passages
from lexprobe.corpus.pipeline import load_pipeline
from lexprobe.corpus.plan import plan_extraction, plan_shards
from lexprobe.study.corpora import CorpusSettings

MODEL = "en_core_web_sm"


def storing(folder, **settings):
    return partial(build_store, CorpusSettings(**settings), folder / "stored", threads=1)


def extracting(path, out, **settings):
    corpus = CorpusSettings(path=path, format="text", annotate=MODEL, **settings)
    return partial(extract_passages, plan_extraction(corpus, plan_shards(corpus)), out)


def treebank(folder, scale):
    path = folder / f"treebank-{scale}.conllu.xz"
    path.write_bytes(Path(os.environ["LEXPROBE_DATA"], TREEBANK).read_bytes() * scale)
    return f"{180 * scale:,}k tokens", storing(folder, path=path)


def small_files(folder, scale):
    (texts := folder / f"files-{scale}").mkdir()
    for number in range(10_000 * scale):
        (texts / f"{number}.txt").write_text(f"This is text {number}, and it is short.\n")
    return f"{10_000 * scale:,} files", storing(folder, path=texts)


def table(folder, scale):
    path = folder / f"table-{scale}.csv"
    with text_file(folder, 200_000 * scale).open() as lines, path.open("w", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(lines)])
    return f"{200 * scale:,}k tokens", storing(folder, path=path, format="csv")


def passages(folder, scale):
    path = text_file(folder, 200_000 * scale)
    return f"{200 * scale:,}k tokens", extracting(path, folder / "passages")


def parsing(folder, scale):
    """Loading is left out on both sides, and neither has seen the text."""
    import spacy

    out = folder / f"passages-{scale}"
    extracting(text_file(folder, 200_000), out, max_tokens=5_000 * scale, boundary="line")()
    texts = [line[1:] for line in (out / "0").read_text().split("\n") if line]
    load_pipeline.cache_clear()
    load_pipeline(MODEL)
    nlp = spacy.load(MODEL)
    work = partial(annotate_passages, out, Parsing(pipeline=MODEL), folder / "a.gz", threads=1)
    return f"{5 * scale}k tokens", work, {"nlp.pipe": lambda: list(nlp.pipe(texts))}


STAGES = {
    "CoNLL-U to an annotated store": treebank,
    "Small files to a store": small_files,
    "CSV to a store": table,
    "Text to passages": passages,
    **({"Tagging and parsing": parsing} if find_spec(MODEL) else {}),
}
