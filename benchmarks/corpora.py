"""Texts, stores and spaces of a given size for the growth stages, each made once in a folder."""

from functools import cache

from platformdirs import user_cache_path

from benchmarks.inputs import MIN_COUNT, Text
from lexprobe.corpus.build import build_store
from lexprobe.corpus.parsing.annotate import annotate_passages
from lexprobe.corpus.parsing.passages import extract_passages
from lexprobe.corpus.parsing.plan import Parsing
from lexprobe.corpus.plan import PARSING_JOB_WORDS, plan_extraction, plan_shards
from lexprobe.data.fetch import fetch
from lexprobe.runtime.memo import fingerprint
from lexprobe.runtime.threads import available_threads
from lexprobe.spaces.counts.counting import count_part
from lexprobe.spaces.train import train_space
from lexprobe.study.corpora import CorpusSettings
from lexprobe.study.models import CountSettings

WIKIPEDIA, PIPELINE = "corpora/enwiki", "en_core_web_sm"
PARSES = user_cache_path("lexprobe") / "benchmarks" / f"enwiki-{PIPELINE}"


def tokens(n):
    return f"{n / 1e6:g}M tokens" if n >= 1e6 else f"{n / 1e3:g}k tokens"


def extract(corpus, out):
    extract_passages(plan_extraction(corpus, plan_shards(corpus)), out)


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
    corpus = CorpusSettings(
        path=text_file(folder, n_tokens), format="text", boundary="paragraph", min_count=MIN_COUNT
    )
    return build_store(corpus, folder / f"plain-{n_tokens}", threads=available_threads())


def parsed_files(folder, n_tokens):
    """CoNLL-U of at least so much of the start of Wikipedia. Parsing is slow, so it is kept."""
    files = [PARSES / f"{n:05}.conllu.gz" for n in range(-(-n_tokens // PARSING_JOB_WORDS))]
    if missing := [number for number, file in enumerate(files) if not file.exists()]:
        fetch(WIKIPEDIA)
        n_words, passages = len(files) * PARSING_JOB_WORDS, folder / f"wikipedia-{len(files)}"
        extract(CorpusSettings(dataset=WIKIPEDIA, annotate=PIPELINE, max_tokens=n_words), passages)
        for number in missing:
            share = Parsing(pipeline=PIPELINE, first=number, stop=number + 1)
            annotate_passages(passages, share, files[number], threads=available_threads())
    return files


@cache
def parsed_store(folder, n_tokens):
    corpus = CorpusSettings(path=parsed_files(folder, n_tokens), form="lemma", max_tokens=n_tokens)
    return build_store(corpus, folder / f"parsed-{n_tokens}", threads=available_threads())


@cache
def counts_folder(folder, n_tokens, contexts):
    out = folder / f"counts-{n_tokens}-{contexts.label}"
    count_part(plain_store(folder, n_tokens), contexts, out, threads=available_threads())
    return out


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
