"""Small drawn images, and spaces with a planted visual signal."""

import io

import numpy as np
from PIL import Image
from support.studies import word

from lexprobe.data.ratings import Ratings
from lexprobe.spaces.grounded.from_images import space_from_images
from lexprobe.spaces.space import Space
from lexprobe.study.images import ImageSettings

COLOURS = {"tomato": (220, 20, 20), "cherry": (190, 10, 40), "oak_tree": (20, 150, 30)}


def encoded(image, format="PNG", **options):
    buffer = io.BytesIO()
    image.save(buffer, format, **options)
    return buffer.getvalue()


def speckled(colour, seed, size=(24, 20)):
    noise = np.random.default_rng(seed).integers(-20, 21, (*size[::-1], 3))
    return Image.fromarray(np.clip(noise + colour, 0, 255).astype(np.uint8))


def striped(angle, seed, side=48):
    y, x = np.mgrid[:side, :side]
    phase = np.random.default_rng(seed).uniform(0, 6)
    wave = np.sin((x * np.cos(angle) + y * np.sin(angle)) * 0.7 + phase)
    return Image.fromarray((127 + 100 * wave).astype(np.uint8))


def coloured_files():
    """Three images of each of `COLOURS`, as {relative name: bytes}."""
    return {
        f"{label}/{n}.png": encoded(speckled(colour, n))
        for label, colour in COLOURS.items()
        for n in range(3)
    }


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def colour_space(path, out, threads=1, **settings):
    """A visual space that needs no OpenCV."""
    images = ImageSettings(path=path, visual_words=0, size=32, **settings)
    return space_from_images(images, out, threads=threads)


def planted(n_seen=150, n_words=200, seed=0):
    """Text, vision and ratings. Text knows `told`, and only vision knows `shown`."""
    rng = np.random.default_rng(seed)
    words = [word(n) for n in range(n_words)]
    text, visual = rng.normal(size=(2, n_words, 12)).astype(np.float32)
    values = np.column_stack([text[:, 0], visual[:, 0], rng.normal(size=n_words)])
    values += rng.normal(scale=0.3, size=values.shape)
    seen = {"seen": dict.fromkeys(words[:n_seen], 2)}
    return (
        Space(words, text),
        Space(words[:n_seen], visual[:n_seen], seen),
        Ratings(words, ["told", "shown", "noise"], values, ["known", "known", "unknown"]),
    )
