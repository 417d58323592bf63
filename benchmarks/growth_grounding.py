"""Visual spaces, fusion, and the comparison of ratings with and without vision."""

import shutil

import numpy as np

from lexprobe.data.ratings import Ratings
from lexprobe.spaces.grounded.fusion import fuse
from lexprobe.spaces.grounded.joint_topics import joint_topics
from lexprobe.spaces.matrices import SparseVectors
from lexprobe.spaces.space import Space
from lexprobe.study.analysis import AnalysisSettings
from lexprobe.study.grounding import GroundingSettings
from lexprobe.study.images import ImageSettings
from lexprobe.study.vectors import FusionSettings
from lexprobe.tasks.grounding.ratings import vision_gains
from lexprobe.vision.codebook import fit_codebook
from lexprobe.vision.describe import describe_shard

SIFT = {"dataset": "images", "size": 64, "patch": 16, "step": 4}


def describing(folder, images, codebook):
    def work():
        describe_shard(images, codebook, folder / "shard", threads=1)
        shutil.rmtree(folder / "shard")

    return work


def colours(folder, scale):
    images = ImageSettings(dataset="images", size=64, visual_words=0, per_word=4 * scale)
    return f"{400 * scale:,} images", describing(folder, images, None)


def codebook(folder, scale):
    images = ImageSettings(**SIFT, per_word=2 * scale, codebook_sample=10_000 * scale)
    return f"{10 * scale}k descriptors", lambda: fit_codebook(images, threads=1)


def bags(folder, scale):
    words = fit_codebook(ImageSettings(**SIFT, per_word=1, codebook_sample=5000), threads=1)
    images = ImageSettings(**SIFT, per_word=3 * scale)
    return f"{300 * scale:,} images", describing(folder, images, words)


def encoder(folder, scale):
    nine_words = {"skip": ["[d-z]*/*", "c[l-z]*/*", "b*/*"], "per_word": scale}
    images = ImageSettings(
        dataset="images", encoder="facebook/dinov2-small", size=112, **nine_words
    )
    return f"{9 * scale} images", describing(folder, images, None)


def random_spaces(n_words, n_seen, visual_dim):
    rng, words = np.random.default_rng(0), [f"w{n}" for n in range(n_words)]
    text = Space(words, rng.standard_normal((n_words, 300), dtype=np.float32))
    return text, Space(words[:n_seen], rng.random((n_seen, visual_dim), dtype=np.float32))


def fusion(folder, scale):
    text, visual = random_spaces(5000 * scale, 200 * scale, 2625)
    settings = FusionSettings(text="text", visual="visual", method="svd", dim=300)
    return f"{5 * scale}k words, {200 * scale:,} seen", lambda: fuse(text, visual, settings)


def topics(folder, scale):
    text, visual = random_spaces(2000 * scale, 50 * scale, 2625)
    counts = Space(text.words, SparseVectors.of(np.maximum(text.vectors - 0.5, 0)))
    settings = FusionSettings(text="text", visual="visual", method="topics", dim=50, iterations=20)
    return f"{2 * scale}k words", lambda: joint_topics(counts, visual, settings, threads=1)


def comparison(folder, scale):
    text, visual = random_spaces(50 * scale, 50 * scale, 384)
    values = text.vectors[:, :11] + visual.vectors[:, :11].astype(float)
    ratings = Ratings(text.words, list("abcdefghijk"), values)
    settings = GroundingSettings(text="text", visual="visual"), AnalysisSettings()
    return f"{50 * scale} words", lambda: vision_gains(text, visual, ratings, *settings, threads=1)


NEEDS = ("cv2", "torch", "transformers")
METHOD = """Images are from the catalogue's `images`, at 64 pixels, or 112 for the encoder, whose
loading is timed too. The spaces to fuse are random."""
STAGES = {
    "Make colour histograms": colours,
    "Fit a codebook of SIFT descriptors": codebook,
    "Make bags of visual words": bags,
    "Encode images with DINOv2": encoder,
    "Spread vision to unseen words, and fuse by SVD": fusion,
    "Fuse by a joint topic model": topics,
    "Predict ratings with and without vision": comparison,
}
