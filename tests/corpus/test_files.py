"""Files as people save, name and pack them."""

import bz2
import gzip
import lzma
import os

import numpy as np
import pytest
from support.corpora import files_of, sharded_store_of, spelled, store_of, tarred, write, zipped

from lexprobe.corpus.files.bzip2 import read_bzip2
from lexprobe.corpus.files.formats import BadText
from lexprobe.corpus.files.pieces import Shard
from lexprobe.corpus.plan import plan_shards
from lexprobe.corpus.readers.reading import MAX_ARCHIVE_DEPTH
from lexprobe.corpus.storing import shards
from lexprobe.data import catalogue
from lexprobe.runtime.errors import UserError
from lexprobe.study.corpora import CorpusSettings

TEXT = "Café one\ntwo’s.\n\nThree four five six\n"
SPELLED = "café one / two's | three four five six #"


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("a.txt", TEXT.replace("\n", "\r\n"), None),
        ("a.txt", TEXT.replace("\n", "\r"), None),
        ("a.txt", TEXT.replace("four ", "four\0"), None),
        ("a.txt", TEXT.encode("utf-8-sig"), None),
        ("a.txt", TEXT.encode("utf-8-sig"), "cp1252"),
        ("a.txt", TEXT.encode("utf-16"), None),
        ("a.txt", ("\ufeff" + TEXT).encode("utf-16-be"), None),
        ("a.txt", TEXT.encode("utf-16-le"), "utf-16-le"),
        ("a.txt", TEXT.encode("cp1252"), "windows-1252"),
        ("a.txt", gzip.compress(TEXT.encode(), mtime=0), None),
        ("a.txt.xz", lzma.compress(TEXT.encode()), None),
        ("a.bz2", bz2.compress(TEXT.encode("utf-16")), None),
    ],
    ids=lambda value: value[:12] if isinstance(value, bytes) else None,
)
def test_saved_differently_a_text_is_the_same(tmp_path, name, content, encoding):
    path = write(tmp_path / name, content)
    assert spelled(store_of(tmp_path, path, encoding=encoding)) == SPELLED
    assert spelled(sharded_store_of(tmp_path, path, 30, encoding=encoding)[0]) == SPELLED


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "né\n中\n".encode() + b"caf\xe9 x", r"a\.txt, line 3: .*not UTF-8.*`encoding`"),
        ("a.txt", "“\n”\n".encode() + b"\x9c x", r"a\.txt, line 3: .*not UTF-8"),
        ("a.txt", "one 中".encode()[:-1], r"a\.txt, line 1: .*not UTF-8"),
        ("a.txt", TEXT.encode("utf-16-le"), r"a\.txt: .*zero bytes.*utf-16-le"),
        ("a.txt", TEXT.encode("utf-16")[:-1], r"a\.txt: this is not utf-16"),
        ("a.txt", "<!DOCTYPE html>\n<p>Not found", r"a\.txt is a web page"),
        ("a.xml", '<?xml version="1.0"?><TEI>one</TEI>', r"a\.xml: this is XML"),
        ("a.gz", gzip.compress(TEXT.encode())[:-9], r"a\.gz is cut short"),
        ("a.xz", lzma.compress(TEXT.encode())[:-9], r"a\.xz is cut short"),
        ("a.zip", zipped({"b.txt": TEXT})[:-30], r"a\.zip: the archive is cut short"),
        ("a.zip", zipped({"b": TEXT})[:33] + zipped({"b": TEXT})[40:], "damaged"),
        ("a.tar", tarred({"b": b"one", "c": b"two"})[:1024], r"a\.tar: the archive is cut short"),
        ("a.tar", tarred({"b": b"one", "c": b"two"})[:1537], r"a\.tar: the archive is cut short"),
        ("a.tgz", gzip.compress(tarred({"b": b"one" * 99999}))[:-6], r"a\.tgz.* cut short"),
        ("a.zip", zipped({"in/b.txt": b"\n\xff x"}), r"a\.zip/in/b\.txt, line 2: .*not UTF-8"),
        ("a.zip", zipped({"b.gz": gzip.compress(b"one")[:-3]}), r"a\.zip/b\.gz is cut short"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_a_bad_file_is_named(tmp_path, name, content, message):
    with pytest.raises(UserError, match=message):
        store_of(tmp_path, write(tmp_path / name, content))


def test_folders_globs_and_lists_read_each_file_once_in_order(tmp_path):
    folder = tmp_path / "Ann's [old] texts"
    for name in ["b.txt", "a [1].txt", "sub/c.txt", "d.md", ".DS_Store", ".git/e.txt"]:
        write(folder / name, name.removeprefix("sub/")[0])
    (folder / "sub" / "loop").symlink_to(folder)
    assert spelled(store_of(tmp_path, folder)) == "a # b # d # c #"
    assert spelled(store_of(tmp_path, folder / "*.txt")) == "a # b #"
    listed = [folder / "b.txt", folder / "a [1].txt", folder / "*.*"]
    assert spelled(store_of(tmp_path, listed)) == "b # a # d #"


def test_nested_archives_read_as_their_folders_and_write_nowhere_else(tmp_path):
    inner = zipped({"b.txt": "two", "a.txt.gz": gzip.compress(b"one"), "__MACOSX/._a": b"\0"})
    members = {"../../x.zip": inner, "y.tgz": gzip.compress(tarred({"/c.txt": b"three"}))}
    for name, content in [("a.tar", tarred(members)), ("a.zip", zipped(members))]:
        path = write(tmp_path / "in" / name, content)
        whole = store_of(tmp_path, path)
        assert spelled(whole) == "one # two # three #"
        assert files_of(sharded_store_of(tmp_path, path, 400)[0]) == files_of(whole)
    assert not [*tmp_path.rglob("x.zip"), *tmp_path.parent.glob("x.zip")]


def test_archives_nest_up_to_the_limit(tmp_path):
    content = b"word"
    for _ in range(MAX_ARCHIVE_DEPTH):
        content = zipped({"a": content})
    assert store_of(tmp_path, write(tmp_path / "a.zip", content)).words == ["word"]
    with pytest.raises(UserError, match=r"a\.zip/a/a/a/a: archives are nested over 4 deep"):
        store_of(tmp_path, write(tmp_path / "a.zip", zipped({"a": content})))


def test_shards_of_many_files_fit_a_command_line(tmp_path):
    names = [write(tmp_path / "texts" / f"{'n' * 80}{n:04}.txt", f"w{n}") for n in range(2000)]
    for path in (tmp_path / "texts", names):
        texts = [shard.model_dump_json() for shard in plan_shards(CorpusSettings(path=path))]
        assert max(map(len, texts)) < 40_000
        assert [file for text in texts for file in Shard.model_validate_json(text).files] == names
    store, n_shards = sharded_store_of(tmp_path, tmp_path / "texts", 3000)
    assert (store.words, n_shards) == ([f"w{n}" for n in range(2000)], 3)


def test_a_file_added_to_a_folder_makes_another_shard(tmp_path):
    for n in range(0, 200, 2):
        write(tmp_path / f"{n:03}.txt", "word")
    (before,) = plan_shards(CorpusSettings(path=tmp_path))
    write(tmp_path / "051.txt", "")
    assert plan_shards(CorpusSettings(path=tmp_path)) != [before]
    with pytest.raises(UserError, match="changed during the run"):
        assert before.files


def test_vocabulary_settings_are_no_part_of_a_shard(tmp_path):
    text = {"path": write(tmp_path / "a.txt", TEXT), "format": "text"}
    other = CorpusSettings(**text, form="lemma", min_count=9, lowercase=False, boundary="line")
    assert plan_shards(CorpusSettings(**text)) == plan_shards(other)


@pytest.mark.parametrize(
    ("layout", "message"),
    [(None, "nowhere does not exist"), ("mediawiki", "enwiki-20160601"), ("coca", "corpusdata")],
)
def test_a_missing_corpus_stops_the_plan_and_says_where_to_get_it(tmp_path, layout, message):
    with pytest.raises(UserError, match=message):
        plan_shards(CorpusSettings(path=tmp_path / "nowhere", format=layout))


def test_a_pipe_is_refused_and_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(UserError, match="pipe is a pipe"):
        plan_shards(CorpusSettings(path=tmp_path))


def test_a_download_is_planned_before_it_is_there(tmp_path, monkeypatch):
    monkeypatch.delenv("LEXPROBE_DATA", raising=False)
    monkeypatch.setattr(catalogue, "user_cache_path", lambda _: tmp_path)
    wiki = CorpusSettings(dataset="corpora/enwiki")
    before = plan_shards(wiki)
    files = [write(path, "downloaded") for path in catalogue.destination("corpora/enwiki")]
    assert [file for shard in before for file in shard.files] == files
    assert [shard.model_dump() for shard in plan_shards(wiki)] == [s.model_dump() for s in before]
    with pytest.raises(UserError, match=r"'corpora/oanc' is missing.*anc\.org"):
        plan_shards(CorpusSettings(dataset="corpora/oanc"))


@pytest.mark.parametrize("marker", [0x314159265359, 0x177245385090])
def test_bzip2_blocks_may_hold_a_markers_bits(tmp_path, marker):
    # A block lists the bytes that it uses as a bitmap, which these letters make spell the marker.
    letters = [0x40 + bit for bit in range(48) if marker >> 47 - bit & 1]
    steps = np.random.default_rng(1).integers(1, len(letters), 150_000)
    text = bytes(letters[at] for at in steps.cumsum() % len(letters))
    packed = bz2.compress(text, 1)
    path = write(tmp_path / "a.bz2", packed)
    for cut in (0, 5, 15, 30, len(packed) // 2, len(packed) - 5):
        assert b"".join([*read_bzip2(path, 0, cut), *read_bzip2(path, cut, None)]) == text
    write(path, packed[:999] + packed[1000:])
    with pytest.raises(BadText, match="damaged"):
        list(read_bzip2(path, 0, 15))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_max_tokens_stops_the_reading(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(shards, "PART_BYTES", 1 << 16)
    text = b"one two three " * 50_000
    files = [write(tmp_path / "a", pack(b"zero")), write(tmp_path / "b", pack(text + b"\xff x"))]
    assert spelled(store_of(tmp_path, files, max_tokens=4)) == "zero # one two three #"
    with pytest.raises(UserError, match="not UTF-8"):
        store_of(tmp_path, files)


@pytest.mark.parametrize(
    "text",
    [
        '<text id="1">\n<s>\nThe\tDT\tthe\n',
        "<TEI><p>one</p></TEI>",
        "<!-- saved from the web -->\n<TEI>one",
        "{\\rtf1\\ansi one\\par}",
        '["one two", "three"]',
        "The\tDT\tthe\ncats\tNNS\tcat\n\n" * 10,
        "\tThe/at cats/nns sat/vbd ./.\n" * 5,
        "The_DT cats_NNS sat_VBD ._.\n" * 5,
    ],
    ids=range(8),
)
def test_markup_becomes_words_only_if_asked(tmp_path, text):
    path = write(tmp_path / "a.txt", text)
    with pytest.raises(UserError, match=r"a\.txt: this is .*`format: text`"):
        store_of(tmp_path, path)
    assert store_of(tmp_path, path, format="text").words


@pytest.mark.parametrize("text", ["<unk> one", '["Hello," one said]', "and/or one\ttwo\n" * 30])
def test_prose_that_only_resembles_markup_is_read(tmp_path, text):
    assert "one" in store_of(tmp_path, write(tmp_path / "a.txt", text)).words
