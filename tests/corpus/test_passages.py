import gzip
import json
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.corpora import write, zipped

from lexprobe.corpus.build import build_store
from lexprobe.corpus.parsing import passages
from lexprobe.corpus.parsing import plan as parsing_plan
from lexprobe.corpus.parsing.passages import MAX_PASSAGE_CHARACTERS, Cutter, extract_passages
from lexprobe.corpus.plan import plan_extraction, plan_shards
from lexprobe.runtime.errors import UserError
from lexprobe.study.corpora import CorpusSettings


def cut(*blocks, by_line=False):
    found = []
    cutter = Cutter(lambda mark, text: found.append(mark + text), by_line=by_line)
    for block in (*blocks, b"\x1c"):
        cutter.feed(block)
    return found


def extracted(out, path, file_words=500_000, **settings):
    corpus = CorpusSettings(path=path, annotate="any", **settings)
    extraction = plan_extraction(corpus, plan_shards(corpus, 100))
    extract_passages(extraction.model_copy(update={"file_words": file_words}), out)
    return {file.name: file.read_text() for file in out.iterdir()}


def test_wrapped_lines_are_joined_and_paragraphs_and_documents_kept():
    text = b"One\r\n  two\0\tthree.\n \n* * *\n\nFour" + b"!" * 99 + b"\x1c\n\nFive\nsix"
    assert cut(text) == ["DOne two three.", "PFour" + "!" * 12, "DFive six"]
    assert cut(text, by_line=True) == ["DOne", " two three.", "PFour" + "!" * 12, "DFive", " six"]


def test_a_long_paragraph_is_cut_after_a_sentence_or_else_a_word():
    for unit in ("Mr. Ward came in late. ", "word ", "字"):
        found = cut((unit * 25_000).encode())
        assert max(map(len, found)) <= MAX_PASSAGE_CHARACTERS + 1
        assert all(one.endswith(unit.strip()) for one in found)
        assert sum(one.count(unit.strip()) for one in found) == 25_000


@given(st.text("aé. \n\r\x1c\t", max_size=80), st.integers(1, 9), st.booleans())
def test_passages_do_not_depend_on_blocks(text, size, by_line):
    data = text.encode()
    blocks = [data[at : at + size] for at in range(0, len(data), size)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(passages, "MAX_PASSAGE_CHARACTERS", 6)
        found = cut(*blocks, by_line=by_line)
        assert found == cut(data, by_line=by_line)
    assert "".join(found).count("é") == text.count("é")


def test_formats_and_archives_give_their_text(tmp_path):
    members = {"a.jsonl": json.dumps({"text": "One.\n\nTwo."}), "b": '<doc id="1">\nA\nB\n</doc>'}
    files = [write(tmp_path / "a.zip", zipped(members)), write(tmp_path / "b", gzip.compress(b"C"))]
    assert extracted(tmp_path / "out", files) == {"0": "DOne.\nPTwo.\nDA\nPB\nDC\n\n"}


def test_max_tokens_takes_whole_batches_from_the_start(tmp_path):
    path = write(tmp_path / "a.txt", "".join(f"word {n} -\n\n" for n in range(5000)))
    whole = extracted(tmp_path / "whole", path, 2000)
    start = extracted(tmp_path / "start", path, 2000, max_tokens=2500)
    assert (len(whole), len(start), start["0"]) == (5, 2, whole["0"])
    assert start["1"] == whole["1"][: whole["1"].index("\n\n") + 2]


def test_one_huge_line_takes_little_memory(tmp_path):
    corpus = CorpusSettings(path=write(tmp_path / "a", ("w" * 99 + " ") * 50_000), annotate="any")
    tracemalloc.start()
    extract_passages(plan_extraction(corpus, plan_shards(corpus)), tmp_path / "out")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < (tmp_path / "out/0").stat().st_size / 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1\ta" + "\t_" * 8 + "\n", r"a\.txt: this is conllu.*Leave `annotate` out"),
        (b"one\ncaf\xe9 x", r"a\.txt, line 2: .*not UTF-8"),
        ("one 中".encode()[:-1], r"a\.txt, line 1: .*not UTF-8"),
        ("...", r"a\.txt holds no words"),
    ],
)
def test_bad_text_is_refused_before_any_is_parsed(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        extracted(tmp_path / "out", write(tmp_path / "a.txt", content))
    assert [path.name for path in tmp_path.iterdir()] == ["a.txt"]


@pytest.mark.parametrize(
    ("installed", "message"),
    [((), r"pip install '\.\[spacy\]' && python"), (("spacy",), "neither an installed")],
)
def test_what_is_missing_is_named_with_its_command(tmp_path, monkeypatch, installed, message):
    monkeypatch.setattr(parsing_plan, "find_spec", lambda name: name in installed or None)
    corpus = CorpusSettings(path=write(tmp_path / "a.txt", "Words"), annotate="xx_model")
    with pytest.raises(UserError, match=f"{message}.* -m spacy download xx_model"):
        build_store(corpus, tmp_path / "store", threads=1)
