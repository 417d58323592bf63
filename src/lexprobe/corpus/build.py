"""From settings to a token store in one call."""

import tempfile
from pathlib import Path

from lexprobe.corpus.merge import merge_shards
from lexprobe.corpus.plan import plan_shards
from lexprobe.corpus.shards import encode_shard
from lexprobe.corpus.store import KIND, TokenStore
from lexprobe.data import catalogue
from lexprobe.runtime.files import check_can_store
from lexprobe.study.corpora import CorpusSettings

# One process gains nothing from many shards, and its threads would wait at the end of each.
_SHARD_BYTES = 16 << 30


def build_store(settings: CorpusSettings, out: Path, *, threads: int) -> TokenStore:
    """Plan, encode and merge. A catalogue corpus is downloaded if it is missing."""
    check_can_store(out, KIND)
    wanted = settings.max_tokens
    shards = plan_shards(settings, _SHARD_BYTES)
    for name in settings.dataset:
        if catalogue.find(name) is None:
            from lexprobe.data.fetch import fetch

            fetch(name)
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=out.parent) as scratch:
        folders = []
        for index, shard in enumerate(shards):
            folders.append(Path(scratch, str(index)))
            n_read = encode_shard(shard, folders[-1], threads=threads)
            if wanted is not None and (wanted := wanted - n_read) <= 0:
                break
        merge_shards(folders, settings.vocabulary(), out, threads=threads)
    return TokenStore.open(out)
