"""A stored file that was cut, zero-filled or lost is named when its folder is opened."""

import gzip
import json
import shutil
from pathlib import Path

import pytest
from support.stores import zipf_store

from lexprobe.corpus.parsing import annotate
from lexprobe.corpus.parsing.plan import Parsing, kept_folder
from lexprobe.corpus.plan import plan_shards
from lexprobe.corpus.store import TokenStore
from lexprobe.corpus.storing.merge import merge_shards
from lexprobe.corpus.storing.shards import encode_shard
from lexprobe.runtime.errors import UserError
from lexprobe.spaces.counts.counting import count_part
from lexprobe.spaces.space import Space
from lexprobe.spaces.sparse.rows import SparseRows
from lexprobe.spaces.train import train_space
from lexprobe.study.corpora import CorpusSettings, VocabularySettings
from lexprobe.study.models import CountSettings

OPEN = {
    "shard": lambda at: merge_shards([at], VocabularySettings(), at.with_name("new"), threads=1),
    "tokens": TokenStore.open,
    "counts": lambda at: SparseRows.open([at]),
    "dense": Space.load,
    "sparse": Space.load,
}
# Shards and counts are work files, which a study makes again after an upgrade.
CASES = [(kind, True) for kind in OPEN] + [(kind, False) for kind in ("tokens", "dense", "sparse")]
DAMAGE = {
    "emptied": lambda whole: b"",
    "cut": lambda whole: whole[:-8],
    "zero-filled": lambda whole: bytes(len(whole)),
    "zero-filled from the middle": lambda whole: whole[: len(whole) // 2].ljust(len(whole), b"\0"),
    "lost": None,
}


def make(kind, root):
    out = root / kind
    if kind == "shard":
        (shard,) = plan_shards(CorpusSettings(path=[str(root / "text.txt")]))
        encode_shard(shard, out, threads=1)
    elif kind == "tokens":
        merge_shards([root / "shard"], VocabularySettings(), out, threads=1)
    elif kind == "counts":
        count_part(TokenStore.open(root / "tokens"), CountSettings().counting(), out, threads=1)
    else:
        model = CountSettings(dim=10) if kind == "dense" else CountSettings(reduction="none")
        train_space(TokenStore.open(root / "tokens"), model, out, threads=1)


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    root, source = tmp_path_factory.mktemp("stored"), zipf_store(3000, 300)
    words = (f"word{entry}" if entry >= 0 else "\n\n" for entry in source.ids)
    (root / "text.txt").write_text(" ".join(words))
    for kind in OPEN:
        make(kind, root)
    return root


def drop_checksums(folder):
    meta = json.loads((folder / "meta.json").read_text())
    del meta["stored_files"]
    (folder / "meta.json").write_text(json.dumps(meta))


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize(("kind", "has_checksums"), CASES)
def test_the_damaged_file_is_named(stored, tmp_path, kind, damage, has_checksums):
    folder = shutil.copytree(stored / kind, tmp_path / kind)
    if not has_checksums:
        drop_checksums(folder)
    OPEN[kind](folder)
    for file in sorted(folder.iterdir()):
        whole = file.read_bytes()
        if change := DAMAGE[damage]:
            file.write_bytes(change(whole))
        else:
            file.unlink()
        with pytest.raises(UserError, match=r"is damaged|is cut short|not a finished") as end:
            OPEN[kind](folder)
        assert file.name in str(end.value)
        file.write_bytes(whole)


@pytest.mark.parametrize(("kind", "has_checksums"), CASES)
def test_making_it_again_is_the_cure(stored, tmp_path, kind, has_checksums):
    root = shutil.copytree(stored, tmp_path / "copy")
    if not has_checksums:
        drop_checksums(root / kind)
    files = [file for file in (root / kind).iterdir() if file.name != "meta.json"]
    for file in files:
        file.write_bytes(b"")
    make(kind, root)
    OPEN[kind](root / kind)
    assert all(file.read_bytes() == (stored / kind / file.name).read_bytes() for file in files)


def test_a_space_replaces_a_released_one_of_the_other_format_and_keeps_the_users_file(tmp_path):
    sparse, dense = (Path(__file__).parent / f"fixtures/format-{n}/space" for n in (2, 1))
    folder = shutil.copytree(sparse, tmp_path / "space")
    Space.load(dense).save(folder)
    assert {file.name for file in folder.iterdir()} == {file.name for file in dense.iterdir()}
    (tmp_path / "vectors.npy").write_text("mine")
    Space.load(sparse).save(tmp_path)
    assert (tmp_path / "vectors.npy").read_text() == "mine"


def test_a_damaged_parse_is_not_taken_up_again(tmp_path, monkeypatch):
    monkeypatch.setattr(annotate, "installed_versions", lambda _: "1")
    monkeypatch.setattr(annotate, "_annotate", lambda _, batch: ("toy", batch.decode(), len(batch)))
    (tmp_path / "0").write_text("Dogs\n\n")
    out = tmp_path / "parsed.gz"
    (notes := kept_folder(out) / "notes").parent.mkdir()
    notes.touch()
    for _ in range(2):
        annotate.annotate_unless_kept(tmp_path, Parsing(pipeline="toy"), out, "code", threads=1)
        assert gzip.decompress(out.read_bytes()).endswith(b"Dogs")
        out.write_bytes(bytes(out.stat().st_size))
    assert notes.exists()
