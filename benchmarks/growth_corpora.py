"""Annotating a corpus, and reading the corpora that are Python's work."""

import csv
from functools import partial

from benchmarks.corpora import PIPELINE, extract, parsed_files, text_file, tokens
from lexprobe.corpus.build import build_store
from lexprobe.corpus.parsing.annotate import annotate_passages
from lexprobe.corpus.parsing.pipeline import cached_pipeline, load_pipeline
from lexprobe.corpus.parsing.plan import Parsing
from lexprobe.study.corpora import CorpusSettings

TOKENS = 200_000


def storing(folder, **settings):
    return partial(build_store, CorpusSettings(**settings), folder / "stored", threads=1)


def to_annotate(path, **settings):
    return CorpusSettings(path=path, format="text", annotate=PIPELINE, **settings)


def conllu(folder, scale):
    files = parsed_files(folder, TOKENS * scale)
    return tokens(TOKENS * scale), storing(folder, path=files, max_tokens=TOKENS * scale)


def small_files(folder, scale):
    (texts := folder / f"files-{scale}").mkdir()
    for number in range(10_000 * scale):
        (texts / f"{number}.txt").write_text(f"This is text {number}, and it is short.\n")
    return f"{10_000 * scale:,} files", storing(folder, path=texts)


def table(folder, scale):
    path = folder / f"table-{scale}.csv"
    lines = text_file(folder, TOKENS * scale).read_text(encoding="utf-8").split("\n")
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(lines)])
    return tokens(TOKENS * scale), storing(folder, path=path, format="csv")


def passages(folder, scale):
    corpus = to_annotate(text_file(folder, TOKENS * scale))
    return tokens(TOKENS * scale), partial(extract, corpus, folder / "passages")


def parsing(folder, scale):
    import spacy

    n_tokens, out = 5_000 * scale, folder / f"passages-{scale}"
    extract(to_annotate(text_file(folder, TOKENS), max_tokens=n_tokens, boundary="line"), out)
    texts = [line[1:] for line in (out / "0").read_text(encoding="utf-8").split("\n") if line]
    cached_pipeline.cache_clear()  # or ours would remember the words of the smaller run
    load_pipeline(PIPELINE)
    nlp = spacy.load(PIPELINE, exclude=["ner"])
    work = partial(annotate_passages, out, Parsing(pipeline=PIPELINE), folder / "a.gz", threads=1)
    return tokens(n_tokens), work, {"spaCy": lambda: list(nlp.pipe(texts))}


NEEDS = ("spacy", PIPELINE)
METHOD = """The texts are the start of the Wikipedia slice, but for the small files, which hold a
sentence each. spaCy is `nlp.pipe` with the same model and its default batches, without the entity
recogniser, which we do not run either. Neither side's loading is timed. Only ours writes a file."""
STAGES = {
    "Read gzipped CoNLL-U, with its parses": conllu,
    "Read small text files": small_files,
    "Read a CSV of texts": table,
    "Cut text into passages for the parser": passages,
    "Tag, lemmatise and parse": parsing,
}
