"""From image files to pixels."""

import io
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from lexprobe.data.files import read_members
from lexprobe.runtime.errors import UserError, needing_extra
from lexprobe.runtime.threads import stream_parts
from lexprobe.vision.labels import Picture

MAX_PIXELS = 80_000_000
MAX_FILE_BYTES = 256 << 20

# Not every format that Pillow knows: for some it starts other programs.
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PPM", "AVIF")


class Unreadable(Exception):
    """Why one image cannot be used. The others are."""


def map_pictures[Result](
    work: Callable[[Picture, Image.Image], Result],
    pictures: Iterable[Picture],
    side: int,
    threads: int,
) -> Iterator[tuple[Picture, Result | Unreadable]]:
    """`work` on each image as `decode` gives it, in an order that does not depend on `threads`."""

    def one(item: tuple[Picture, bytes | Unreadable]) -> tuple[Picture, Result | Unreadable]:
        picture, content = item
        if isinstance(content, Unreadable):
            return picture, content
        try:
            image = decode(content, side, is_svg=picture.name.lower().endswith(".svg"))
        except Unreadable as problem:
            return picture, problem
        return picture, work(picture, image)

    return stream_parts(one, _contents(pictures), threads)


def decode(content: bytes, side: int, *, is_svg: bool = False) -> Image.Image:
    """Upright, RGBA, and scaled so that its longer side has `side` pixels."""
    if len(content) > MAX_FILE_BYTES:
        raise Unreadable(f"it is over the limit of {MAX_FILE_BYTES >> 20} MB")
    try:
        image = _upright(_rendered(content, side) if is_svg else content, side)
    except Unreadable, UserError:
        raise
    except UnidentifiedImageError:
        raise Unreadable("it is not an image in a format that can be read") from None
    except Exception as error:  # each format's decoder has exceptions of its own
        raise Unreadable(" ".join(str(error).split()) or type(error).__name__) from None
    width, height = (max(1, round(length * side / max(image.size))) for length in image.size)
    scaled = image.resize((width, height), Image.Resampling.BICUBIC)
    if scaled.getbbox() is None:
        raise Unreadable("it is wholly transparent")
    return scaled


def on_white(image: Image.Image, width: int = 0, height: int = 0) -> Image.Image:
    """RGB, in the middle of a white page of at least this size."""
    size = max(width, image.width), max(height, image.height)
    page = Image.new("RGB", size, "white")
    page.paste(image, ((size[0] - image.width) // 2, (size[1] - image.height) // 2), image)
    return page


def _upright(content: bytes, side: int) -> Image.Image:
    Image.init()
    image: Image.Image = Image.open(
        io.BytesIO(content), formats=[f for f in _FORMATS if f in Image.OPEN]
    )
    if image.width * image.height > MAX_PIXELS:
        raise Unreadable(
            f"it has {image.width:,} x {image.height:,} pixels, and the limit is {MAX_PIXELS:,}"
        )
    image.draft(None, (2 * side, 2 * side))  # a large JPEG is decoded at a fraction of its size
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return image.convert("RGBA")


def _rendered(svg: bytes, side: int) -> bytes:
    with needing_extra("vision"):
        import resvg_py

    # Without the system's fonts, so that every machine draws the same.
    text = svg.decode("utf-8-sig", errors="replace")
    return bytes(
        resvg_py.svg_to_bytes(text, width=side, height=side, dpi=96, skip_system_fonts=True)
    )


def _contents(pictures: Iterable[Picture]) -> Iterator[tuple[Picture, bytes | Unreadable]]:
    """Each archive is read once."""
    by_file: dict[str, dict[str, Picture]] = {}
    for picture in pictures:
        by_file.setdefault(picture.file, {})[picture.member] = picture
    for file, members in by_file.items():
        if "" in members:
            yield members[""], _read(Path(file))
            continue
        for name, content in read_members(Path(file), members.__contains__, MAX_FILE_BYTES + 1):
            if content is not None:
                yield members.pop(name), content


def _read(path: Path) -> bytes | Unreadable:
    try:
        with path.open("rb") as file:
            return file.read(min(path.stat().st_size, MAX_FILE_BYTES + 1))
    except (FileNotFoundError, PermissionError) as error:  # such as a broken link
        return Unreadable(str(error.strerror))
