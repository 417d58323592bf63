"""Which texts have whole lines, and what becomes of the ends of those lines."""

import json
import random
import re
import textwrap

import pyarrow as pa
import pytest
from pyarrow import parquet
from support.corpora import files_of, sharded_store_of, store_of, write, zipped

from lexprobe.corpus.parsing.passages import extract_passages
from lexprobe.corpus.plan import plan_extraction, plan_shards
from lexprobe.corpus.storing import shards
from lexprobe.corpus.tokens.wrapping import has_whole_lines
from lexprobe.report.methods import describe_corpus
from lexprobe.study.corpora import CorpusSettings

# Letters, what stands between words, and what ends a sentence.
SCRIPTS = {
    "latin": ("abdefgiklmnoprstu", " ", "."),
    "cyrillic": ("абвгдежиклмнопрст", " ", "."),
    "hebrew": ("אבגדהוזחטילמנסער", " ", "."),
    "devanagari": ("कखगचजटडतदनपबमयरल", " ", "।"),
    "chinese": ("山水火木金土日月人口手足天地风雨", "", "。"),
}


def sentences(script="latin", n=300, *, bare=False):
    letters, space, stop = SCRIPTS[script]
    rng = random.Random(1)
    words = ["".join(rng.choices(letters, k=rng.randint(1, 9 if space else 3))) for _ in range(400)]
    weights = [1 / rank for rank in range(1, 401)]
    made = [space.join(rng.choices(words, weights, k=rng.randint(3, 25))) for _ in range(n)]
    return made if bare else [sentence.capitalize() + stop for sentence in made]


def paragraphs(script="latin", **more):
    made = sentences(script, **more)
    return [SCRIPTS[script][1].join(made[at : at + 5]) for at in range(0, len(made), 5)]


def wrapped(texts, width=70):
    return "\n\n".join(textwrap.fill(text, width) for text in texts)


def is_whole(text):
    return has_whole_lines(text.encode())


@pytest.mark.parametrize("bare", [False, True])
@pytest.mark.parametrize("script", SCRIPTS)
def test_whole_lines_are_told_from_wrapped_ones(script, bare):
    assert is_whole("\n".join(sentences(script, bare=bare)))
    assert is_whole("\r\n".join(paragraphs(script, bare=bare)))
    for width in (20, 40, 72, 120):
        assert not is_whole(wrapped(paragraphs(script, bare=bare), width)), width


def test_wrapping_need_not_be_exact():
    text = wrapped(paragraphs())
    assert not is_whole(re.sub(r"[.]", "", text.lower()))
    assert not is_whole(text.replace("\n\n", "\n    "))
    assert not is_whole("".join(f"Chapter {n}\n" for n in range(200)) + text)
    assert not is_whole(
        "The cat sat\non the mat while all the stocks in town\nfell. Then it\nleft."
    )
    assert not is_whole("the\ncat\nsat\n\nstocks\nfell\n")


def test_lines_of_like_length_are_not_taken_for_wrapped():
    rng, words = random.Random(1), " ".join(sentences(bare=True)).split()
    assert is_whole("\n".join(" ".join(rng.choices(words, k=12)) for _ in range(200)))
    nouns = ["farmer", "horse", "old sailor", "teacher", "goose", "child"]
    assert is_whole("\n".join(f"the {a} often follows the {b}" for a in nouns for b in nouns))


def test_a_few_sentences_may_be_repeated():
    two = "die katze sitzt auf der warmen bank\ndie aktien fielen am montag wieder\n"
    assert is_whole(two * 50)
    assert not is_whole(wrapped([two * 50], 90))
    assert not is_whole(wrapped([two * 2] * 50, 50))


def n_stretches(store):
    return int(((store.ids < 0) & (-store.ids & store.stop > 0)).sum())


@pytest.mark.parametrize(
    ("boundary", "expected"), [("auto", 360), ("paragraph", 61), ("sentence", 360), ("document", 2)]
)
def test_each_file_is_judged_by_itself(tmp_path, boundary, expected):
    text = wrapped(paragraphs(bare=True))
    files = {"a.txt": "\n".join(sentences(bare=True)), "b.txt": text}
    store = store_of(tmp_path, write(tmp_path / "a.zip", zipped(files)), boundary=boundary)
    assert n_stretches(store) == expected
    assert store.meta["line_ends"] == {"whole": 299, "running_on": text.count("\n") - 2 * 59}


@pytest.mark.parametrize("max_tokens", [None, 30_000])
def test_all_pieces_of_a_file_follow_its_start(tmp_path, monkeypatch, max_tokens):
    whole, run_on = "\n— \n".join(paragraphs(n=1000)), wrapped(paragraphs(n=1000))
    paths = [write(tmp_path / "a", whole + run_on), write(tmp_path / "b", run_on + whole)]
    store = store_of(tmp_path, paths, max_tokens=max_tokens)
    assert min(store.meta["line_ends"].values()) > 0
    monkeypatch.setattr(shards, "PART_BYTES", 4_000)
    split, _ = sharded_store_of(tmp_path, paths, 20_000, max_tokens=max_tokens)
    threaded = store_of(tmp_path, paths, threads=3, max_tokens=max_tokens)
    assert files_of(store) == files_of(split) == files_of(threaded)


@pytest.mark.parametrize("shard_bytes", range(3, 12))
def test_a_cut_between_two_lines_changes_nothing(tmp_path, shard_bytes):
    path = write(tmp_path / "a.txt", "A b.\n— \n\nC d.\n— E f.\nG h.\n—")
    split, _ = sharded_store_of(tmp_path, path, shard_bytes)
    assert files_of(split) == files_of(store_of(tmp_path, path))
    assert n_stretches(split) == 4


@pytest.mark.parametrize(
    ("text", "n"), [("\n".join(paragraphs()), 60), (wrapped(["a b c " * 99]), 1)]
)
def test_the_lines_inside_records_are_judged_too(tmp_path, text, n):
    parquet.write_table(pa.table({"text": [text] * 4}), tmp_path / "a.parquet", row_group_size=1)
    write(tmp_path / "a.jsonl", (json.dumps({"text": text}) + "\n") * 4)
    write(tmp_path / "a.csv", "id,text\n" + f'1,"{text}"\n' * 4)
    for path in list(tmp_path.iterdir()):
        assert n_stretches(sharded_store_of(tmp_path, path, 30_000)[0]) == 4 * n


@pytest.mark.parametrize(
    ("boundary", "expected"),
    [
        ("auto", "Dthe cat sat\nPstocks fell sharply"),
        ("paragraph", "Dthe cat sat stocks fell sharply"),
    ],
)
def test_a_parser_gets_whole_lines_one_at_a_time(tmp_path, boundary, expected):
    path = write(tmp_path / "a.txt", "the cat sat\nstocks fell sharply\n")
    corpus = CorpusSettings(path=path, boundary=boundary)
    extract_passages(plan_extraction(corpus, plan_shards(corpus)), tmp_path / "out")
    assert (tmp_path / "out" / "0").read_text().strip() == expected


def test_the_methods_say_what_ends_a_paragraph():
    corpus = CorpusSettings(dataset="corpora/oanc")
    assert "any line in a file" in describe_corpus("a", corpus)
    by_blank_lines = corpus.model_copy(update={"boundary": "paragraph"})
    assert describe_corpus("a", by_blank_lines).endswith("(in plain text, a blank line).")


@pytest.mark.parametrize("folder", ["oanc", "gutenberg", "eltec_deu"])
def test_the_catalogues_files_have_a_paragraph_on_each_line(tmp_path, real_data, folder):
    for path in real_data(f"corpora/{folder}").glob("*.txt.xz"):
        line_ends = store_of(tmp_path, path, max_tokens=20_000).meta["line_ends"]
        assert line_ends["whole"] > line_ends["running_on"] == 0
