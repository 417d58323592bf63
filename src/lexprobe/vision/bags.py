"""An image as a bag of visual words in a spatial pyramid, beside a histogram of its colours."""

from functools import cache
from typing import Any

import numpy as np
from PIL import Image

from lexprobe.runtime.arrays import Bytes, Float32s, Floats, Ints
from lexprobe.study.images import ImageSettings
from lexprobe.vision.describe import Describer
from lexprobe.vision.sift import dense_sift

_SHADES = 32  # of each channel, counted before they are shared out between the bins


def bag_describer(settings: ImageSettings, codebook: Float32s | None) -> Describer:
    """A word's vector is the square root of its images' mean histograms, and has length 1.

    So the cosine of two words is the Bhattacharyya coefficient of their histograms.
    """
    shares = [1 - settings.colour_weight, settings.colour_weight] if codebook is not None else [1.0]
    cuts = [] if codebook is None else [len(codebook) * settings.n_regions()]

    def describe(image: Image.Image) -> Floats:
        blocks: list[Floats] = []
        if codebook is not None:
            descriptors, places = dense_sift(image, settings.patch, settings.step)
            words = nearest_words(descriptors, codebook)
            blocks.append(pyramid(words, places, len(codebook), settings.pyramid))
        if settings.colour_weight:
            blocks.append(colour_histogram(np.asarray(image), settings.colour_bins))
        return np.concatenate(blocks)

    def finish(total: Floats) -> Floats:
        blocks = zip(np.split(total, cuts), shares, strict=True)
        weighted: Floats = np.concatenate([share * _as_shares(block) for block, share in blocks])
        return np.sqrt(weighted)

    return Describer(settings.side(), describe, finish, {"root_histograms": True})


def nearest_words(descriptors: Float32s, codebook: Float32s) -> Ints:
    """The entry of the codebook that is nearest to each descriptor."""
    half_squares = np.einsum("ij,ij->i", codebook, codebook) / 2
    return np.asarray(np.argmax(descriptors @ codebook.T - half_squares, axis=1))


def pyramid(words: Ints, places: Floats, n_words: int, depth: int) -> Floats:
    """Counts of `words` in the whole image, then in each of its quarters, and so on. They sum to 1.

    `places` are (x, y) in [0, 1). Levels have the weights of Lazebnik, Schmid and Ponce (2006):
    each is twice the one before, but the whole image counts as much as its quarters.
    """
    levels = []
    for level in range(depth + 1):
        across = 1 << level
        column, row = (places * across).astype(np.int64).T
        cells = (row * across + column) * n_words + words
        levels.append(np.bincount(cells, minlength=across**2 * n_words) * 2.0 ** max(level, 1))
    return _as_shares(np.concatenate(levels))


def colour_histogram(rgba: Bytes, bins: int) -> Floats:
    """The shares of `bins`³ evenly spaced colours, with red as the slowest axis.

    Each pixel is shared among the eight around it, so that similar shades overlap. It counts as
    far as it is opaque: the background of a cut-out is no colour of the thing.
    """
    red, green, blue = (rgba[..., :3].reshape(-1, 3).T // (256 // _SHADES)).astype(np.int64)
    shades = (red * _SHADES + green) * _SHADES + blue
    cube: Any = np.bincount(shades, rgba[..., 3].ravel(), _SHADES**3).reshape((_SHADES,) * 3)
    for _ in range(3):  # each turn takes the first axis and puts its bins last
        cube = np.tensordot(cube, _sharing(bins), (0, 0))
    return _as_shares(cube.ravel().astype(np.float64))


@cache
def _sharing(bins: int) -> Floats:
    distances = np.linspace(0, bins - 1, _SHADES)[:, None] - np.arange(bins)
    return np.asarray(np.maximum(1 - np.abs(distances), 0))


def _as_shares(counts: Floats) -> Floats:
    return counts / (float(counts.sum()) or 1.0)
