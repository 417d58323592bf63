"""A visual space in one call, by the steps that a study runs as rules."""

from pathlib import Path

from lexprobe.runtime.files import check_can_store
from lexprobe.runtime.scratch import scratch_folder
from lexprobe.spaces.pretrained.build import build_pretrained
from lexprobe.spaces.space import KIND, Space
from lexprobe.study.images import ImageSettings
from lexprobe.study.vectors import VectorsSettings
from lexprobe.vision.codebook import fit_codebook
from lexprobe.vision.describe import describe_shard


def space_from_images(settings: ImageSettings, out: Path, *, threads: int) -> Space:
    check_can_store(out, KIND)
    codebook = fit_codebook(settings, threads=threads) if settings.needs_codebook() else None
    with scratch_folder() as shard:
        describe_shard(settings, codebook, shard, threads=threads)
        entry = VectorsSettings(images=settings)
        return build_pretrained(entry, [], out, parts=[shard], threads=threads)
