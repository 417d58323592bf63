"""The codebook of visual words: k-means on a seeded sample of SIFT descriptors."""

import math
from itertools import chain, islice, zip_longest

import numpy as np
from PIL import Image

from lexprobe.runtime.arrays import Float32s
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.progress import Progress
from lexprobe.runtime.threads import serial_libraries
from lexprobe.study.images import ImageSettings
from lexprobe.vision.labels import Picture, choose_pictures
from lexprobe.vision.pixels import Unreadable, map_pictures
from lexprobe.vision.sift import LENGTH, dense_sift, opencv

MAX_IMAGES = 2000


def fit_codebook(settings: ImageSettings, *, threads: int) -> Float32s:
    """(visual_words, 128). No label enters it, but each word gives equally many images."""
    opencv()
    from sklearn.cluster import MiniBatchKMeans

    sample = _sample(settings, threads)
    if (distinct := len({row.tobytes() for row in sample})) < settings.visual_words:
        raise UserError(
            f"The images give {distinct:,} different SIFT descriptors, too few for "
            f"{settings.visual_words:,} visual words. Lower `visual_words` or `step`, or give more "
            "images. Blank and unreadable images give none."
        )
    batch = max(1024, 4 * settings.visual_words)
    kmeans = MiniBatchKMeans(
        settings.visual_words, batch_size=batch, compute_labels=False, random_state=settings.seed
    )
    with serial_libraries():
        return np.asarray(kmeans.fit(sample).cluster_centers_, np.float32)


def _sample(settings: ImageSettings, threads: int) -> Float32s:
    by_word = sorted(choose_pictures(settings).values(), key=lambda pictures: pictures[0].lot)
    in_turns = filter(None, chain.from_iterable(zip_longest(*by_word)))
    pictures: list[Picture] = list(islice(in_turns, MAX_IMAGES))
    each = math.ceil(settings.codebook_sample / len(pictures))
    progress = Progress("Sampling SIFT descriptors", len(pictures))

    def draw(picture: Picture, image: Image.Image) -> Float32s:
        progress.advance()
        return dense_sift(image, settings.patch, settings.step, (each, picture.lot))[0]

    drawn = dict(map_pictures(draw, pictures, settings.side(), threads))
    # In the order of the draw, which is the same for a folder and for its archive.
    parts = [part for one in pictures if not isinstance(part := drawn[one], Unreadable)]
    return np.vstack([np.empty((0, LENGTH), np.float32), *parts])[: settings.codebook_sample]
