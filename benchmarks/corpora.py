"""Texts, stores and spaces of a given size for the growth stages, each made once in a folder."""

import os
from functools import cache
from pathlib import Path

from benchmarks.inputs import MIN_COUNT, Text
from lexprobe.corpus.build import build_store
from lexprobe.data.text import open_text
from lexprobe.runtime.threads import available_threads
from lexprobe.spaces.train import train_space
from lexprobe.study.corpora import CorpusSettings
from lexprobe.study.models import CountSettings
from lexprobe.workflow.memo import fingerprint

TREEBANK = "corpora/samples/en_ewt-ud-train.conllu.xz"
TREEBANK_TOKENS = 175_000


@cache
def text_file(folder, n_tokens):
    """The start of Wikipedia, with a blank line after every 20 paragraphs."""
    lines = Text(folder, n_tokens).raw.read_text(encoding="utf-8").splitlines(keepends=True)
    path = folder / f"text-{n_tokens}.txt"
    stretches = ("".join(lines[start : start + 20]) for start in range(0, len(lines), 20))
    path.write_text("\n".join(stretches), encoding="utf-8")
    return path


@cache
def plain_store(folder, n_tokens):
    corpus = CorpusSettings(path=text_file(folder, n_tokens), format="text", min_count=MIN_COUNT)
    return build_store(corpus, folder / f"plain-{n_tokens}", threads=available_threads())


@cache
def parsed_store(folder, n_tokens):
    path = folder / f"parsed-{n_tokens}.conllu"
    with open_text(Path(os.environ["LEXPROBE_DATA"], TREEBANK)) as file:
        path.write_text(file.read() * (n_tokens // TREEBANK_TOKENS + 1), encoding="utf-8")
    corpus = CorpusSettings(path=path, form="lemma", max_tokens=n_tokens)
    return build_store(corpus, folder / f"parsed-{n_tokens}", threads=available_threads())


def trained_space(folder, n_tokens, **settings):
    """A count model of `plain_store`, by default PPMI+SVD with 100 dimensions and a window of 5."""
    if settings.get("reduction") != "none":
        settings.setdefault("dim", 100)
    if settings.get("context") != "documents":
        settings.setdefault("window", 5)
    return _trained(folder, n_tokens, CountSettings(**settings).model_dump_json())


@cache
def _trained(folder, n_tokens, settings):
    out = folder / f"space-{n_tokens}-{fingerprint(settings)[:8]}"
    model = CountSettings.model_validate_json(settings)
    return train_space(plain_store(folder, n_tokens), model, out, threads=available_threads())
