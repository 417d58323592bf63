"""From images to a codebook, and to shards of visual vectors."""

import math
import os
from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from pathlib import Path

from lexprobe.jobs.job import Job, Jobs, Plan
from lexprobe.jobs.reads import blaming
from lexprobe.runtime.hub import HubModel
from lexprobe.runtime.memo import fingerprint
from lexprobe.study.images import ImageSettings
from lexprobe.study.resources import Request, with_encoder
from lexprobe.study.vectors import model_files
from lexprobe.vision.collections import find_collections

BYTES_PER_SHARD = 256 << 20
MOST_SHARDS = 64  # each lists all the images


class ImageJobs(Jobs):
    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.codebook_path = self.paths.root + "/codebooks/{visual}.npy"
        self.shard_path = self.paths.root + "/work/images/{visual}/{shard}"
        self._visual = {name: v.images for name, v in self.study.vectors.items() if v.images}
        self._files: dict[str, list[Path]] = {}
        self._n_shards: dict[str, int] = {}
        for name, images in self._visual.items():
            with blaming(f"vectors.{name}.images"):
                found = [Path(file) for source in find_collections(images) for file in source.path]
            # A broken link is an unreadable image, which the job names.
            self._files[name] = self.reads.own(filter(Path.is_file, found))
            self.reads.own(model_files(images.encoder))
            by_size = math.ceil(sum(f.stat().st_size for f in self._files[name]) / BYTES_PER_SHARD)
            self._n_shards[name] = images.shards or min(max(1, by_size), MOST_SHARDS)

    def constraints(self) -> Mapping[str, Iterable[str]]:
        return {"visual": self._visual}

    def prepare(self, *, on_cluster: bool) -> None:
        for images in self._visual.values():
            if images.encoder and on_cluster and find_spec("huggingface_hub"):
                HubModel.for_images(images).fetch()

    def shards(self, visual: str) -> list[str]:
        numbers = range(self._n_shards[visual])
        return [self.shard_path.format(visual=visual, shard=number) for number in numbers]

    def codebook(self, visual: str) -> Job:
        images = self._visual[visual]
        return Job(
            settings={"settings": images.for_codebook()},
            depends=[self._labels(visual)],
            request=self._request(images, 2 * images.codebook_sample >> 10),
            threads=self.threads(),
            reads=self._files[visual],
            is_costly=True,
        )

    def describe_images(self, visual: str, shard: str) -> Job:
        images = self._visual[visual]
        codebook = self.codebook_path.format(visual=visual) if images.needs_codebook() else None
        return Job(
            {"codebook": codebook},
            {"settings": images, "shard": int(shard), "n_shards": self._n_shards[visual]},
            lambda: with_encoder(
                self._request(images, 2000 if images.encoder else 0),
                HubModel.for_images(images).n_parameters() if images.encoder else 0,
            ),
            self.threads(),
            "image_encoders" if images.encoder else "vision",
            loads=[images.locate()],
            reads=[*self._files[visual], *model_files(images.encoder)],
            depends=[self._labels(visual)],
            is_costly=True,
        )

    def _labels(self, visual: str) -> str:
        """The files' names are their labels, so they count as much as what the files hold.

        Where the whole collection lies does not count.
        """
        places = [str(file.absolute()) for file in self._files[visual]]
        top = len(str(Path(os.path.commonpath(places or ["/"])).parent.parent))
        return fingerprint([place[top:] for place in places])

    def _request(self, images: ImageSettings, further_mb: int) -> Request:
        # Each thread may hold one image of the largest size.
        mem_mb = 1500 + 500 * self.threads() + further_mb
        return Request(mem_mb, 240 if images.encoder else 60)
