"""SIFT descriptors on a dense grid, which also serves images with few interest points."""

from functools import lru_cache
from typing import Any

import numpy as np
from PIL import Image

from lexprobe.runtime.arrays import Float32s, Floats
from lexprobe.runtime.errors import needing_extra
from lexprobe.vision.pixels import on_white

LENGTH = 128
_WIDTH_PER_SIZE = 6  # OpenCV describes 4 x 4 cells, each 1.5 times a keypoint's `size`


def dense_sift(
    image: Image.Image, patch: int, step: int, draw: tuple[int, int] | None = None
) -> tuple[Float32s, Floats]:
    """Upright RootSIFT, (n, 128), and each patch's centre as shares of the width and the height.

    A patch of one flat tone has no gradient and is left out. `draw` is a number of points of the
    grid to take at random, and the seed to take them by.
    """
    grey = np.asarray(on_white(image, patch, patch).convert("L"))
    keypoints, centres = _grid(grey.shape[1], grey.shape[0], patch, step)
    if draw:
        chosen = np.random.default_rng(draw[1]).permutation(len(keypoints))[: draw[0]]
        keypoints, centres = [keypoints[at] for at in chosen], centres[chosen]
    # One layer: the others of the scale space serve only the detector.
    _, raw = opencv().SIFT_create(nOctaveLayers=1).compute(grey, keypoints)
    totals = raw.sum(axis=1)
    textured = (totals > 0) & _varies(grey, centres, patch)
    return np.sqrt(raw[textured] / totals[textured, None]), centres[textured] / grey.shape[::-1]


def opencv() -> Any:
    with needing_extra("vision"):
        import cv2

    return cv2


def _varies(grey: Any, centres: Floats, patch: int) -> Any:
    """Whether each patch has two tones. SIFT would scale the rounding of a flat one to length 1."""
    cv2, square = opencv(), np.ones((patch, patch), np.uint8)
    ranges = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, square)
    return ranges[centres[:, 1].astype(int), centres[:, 0].astype(int)] > 0


@lru_cache(maxsize=256)
def _grid(width: int, height: int, patch: int, step: int) -> tuple[list[Any], Floats]:
    """The patches that fit wholly, centred in the image."""
    xs, ys = (
        np.arange(0, room + 1, step) + (patch + room % step) // 2
        for room in (width - patch, height - patch)
    )
    centres = np.array([(x, y) for y in ys for x in xs], np.float64)
    cv2 = opencv()
    cv2.setNumThreads(0)  # threads share out whole images
    return [cv2.KeyPoint(x, y, patch / _WIDTH_PER_SIZE, 0) for x, y in centres], centres
