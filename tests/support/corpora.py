"""Small corpora for tests, and the slow, obvious tokeniser that the kernels are held to."""

import io
import tarfile
import tempfile
import zipfile
from pathlib import Path

import regex

from lexprobe.corpus.build import build_store
from lexprobe.corpus.files.pieces import Shard
from lexprobe.corpus.plan import plan_shards
from lexprobe.corpus.store import Break, TokenStore
from lexprobe.corpus.storing.merge import merge_shards
from lexprobe.corpus.storing.shards import encode_shard
from lexprobe.corpus.tokens.characters import TOKEN_PATTERN
from lexprobe.study.corpora import CorpusSettings

SENTENCE, LINE, PARAGRAPH, DOCUMENT = -1, -2, -7, -15


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


def store_of(tmp_path, path, threads=1, **settings):
    out = Path(tempfile.mkdtemp(dir=tmp_path, prefix=".store"))
    settings = CorpusSettings(path=path, **{"min_count": 1, **settings})
    return build_store(settings, out, threads=threads)


def sharded_store_of(tmp_path, path, shard_bytes, **settings):
    """As the workflow does it: each shard travels as JSON. Also gives the number of shards."""
    folder = Path(tempfile.mkdtemp(dir=tmp_path, prefix=".shards"))
    settings = CorpusSettings(path=path, **{"min_count": 1, **settings})
    shards = plan_shards(settings, shard_bytes)
    folders = [folder / str(index) for index in range(len(shards))]
    for shard, out in zip(shards, folders, strict=True):
        encode_shard(Shard.model_validate_json(shard.model_dump_json()), out, threads=1)
    merge_shards(folders, settings.vocabulary(), folder / "store", threads=2)
    return TokenStore.open(folder / "store"), len(shards)


def files_of(store):
    return {path.name: path.read_bytes() for path in store.folder.iterdir()}


def entries(store):
    """The store as words and, as negative numbers, breaks. Whole lines end as any other."""
    words = store.words + store.rare_words
    return [words[entry] if entry >= 0 else -(-entry & -DOCUMENT) for entry in store.ids.tolist()]


def spelled(store):
    """The store as one string: `.` ends a sentence, `/` a line, `|` a paragraph, `#` a document."""
    marks = {SENTENCE: ".", LINE: "/", SENTENCE + LINE: "./", PARAGRAPH: "|", DOCUMENT: "#"}
    return " ".join(marks.get(entry, entry) for entry in entries(store))


def reference_entries(text):
    """Tokens as written and the breaks between them, by regular expressions alone."""
    _, *pieces = regex.split(f"({TOKEN_PATTERN})", text + "\x1c")
    found = []
    for token, gap in zip(pieces[::2], pieces[1::2], strict=True):
        found += [token, -flags] if (flags := _flags(gap)) else [token]
    return found


def _flags(gap):
    gap = regex.sub("[\x85\u2028]", "\n", io.StringIO(gap, newline=None).read())
    if "\x1c" in gap:
        return -DOCUMENT
    if regex.search(r"\n[\s\x1d\x1f]*\n|\u2029", gap):
        return -PARAGRAPH
    ends_sentence = regex.search(r"(?s)[.!?…].*[\s\x1d\x1f]|[\x1e。！？।॥؟۔]", gap)
    return (Break.SENTENCE if ends_sentence else 0) | (Break.LINE if "\n" in gap else 0)
