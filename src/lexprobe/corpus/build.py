"""From settings to a token store in one call."""

from pathlib import Path

from lexprobe.corpus.files.pieces import Shard
from lexprobe.corpus.parsing.plan import Parsing, check_installed
from lexprobe.corpus.plan import plan_extraction, plan_parsed_shards, plan_shards
from lexprobe.corpus.store import KIND, TokenStore
from lexprobe.corpus.storing.merge import merge_shards
from lexprobe.corpus.storing.shards import encode_shard
from lexprobe.data.fetch import fetch_if_absent
from lexprobe.runtime.files import check_can_store
from lexprobe.runtime.scratch import scratch_folder
from lexprobe.study.corpora import CorpusSettings

# One process gains nothing from many shards, and its threads would wait at the end of each.
_SHARD_BYTES = 16 << 30


def build_store(settings: CorpusSettings, out: Path, *, threads: int) -> TokenStore:
    """Plan, annotate, encode and merge. A catalogue corpus is downloaded if it is missing."""
    check_can_store(out, KIND)
    if settings.annotate:
        check_installed(settings.annotate)
    wanted = settings.max_tokens
    shards = plan_shards(settings, _SHARD_BYTES)
    for name in settings.dataset:
        fetch_if_absent(name)
    out.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(out.parent) as scratch:
        if settings.annotate:
            shards = _annotated(settings, settings.annotate, shards, scratch, threads)
        folders = []
        for index, shard in enumerate(shards):
            folders.append(scratch / str(index))
            n_read = encode_shard(shard, folders[-1], threads=threads)
            if wanted is not None and (wanted := wanted - n_read) <= 0:
                break
        merge_shards(folders, settings.vocabulary(), out, threads=threads)
    return TokenStore.open(out)


def _annotated(
    settings: CorpusSettings, pipeline: str, shards: list[Shard], scratch: Path, threads: int
) -> list[Shard]:
    """Parse into `scratch`, and give the shards of the result."""
    from lexprobe.corpus.parsing.annotate import annotate_passages
    from lexprobe.corpus.parsing.passages import extract_passages

    extraction, passages = plan_extraction(settings, shards), scratch / "passages"
    extract_passages(extraction, passages)
    parsed = scratch / "parsed.conllu.gz"
    annotate_passages(passages, Parsing(pipeline=pipeline), parsed, threads=threads)
    return plan_parsed_shards(settings, [str(parsed)])
