"""Where a visual space's images are. The Snakefile loads this module, so it imports no NumPy."""

from pathlib import Path, PurePath

from lexprobe.data import catalogue
from lexprobe.data.files import ARCHIVE_SUFFIX, list_files
from lexprobe.data.known.images import LABELLING
from lexprobe.runtime.errors import UserError
from lexprobe.study.images import ImageSettings, ImageSource

# HEIC cannot be decoded, but a phone's photographs should be named and not passed over.
IMAGE_SUFFIXES = frozenset(
    [
        ".avif",
        ".bmp",
        ".gif",
        ".heic",
        ".jfif",
        ".jpeg",
        ".jpg",
        ".pgm",
        ".png",
        ".ppm",
        ".svg",
        ".tif",
        ".tiff",
        ".webp",
    ]
)


def is_image(name: str) -> bool:
    return PurePath(name).suffix.lower() in IMAGE_SUFFIXES


def is_archive(name: str) -> bool:
    return ARCHIVE_SUFFIX.search(name) is not None


def find_collections(settings: ImageSettings) -> list[ImageSource]:
    """The user's images and each data set, with every image file and archive in their `path`."""
    found = [_catalogued(name) for name in dict.fromkeys(settings.dataset)]
    if settings.path:
        files = dict.fromkeys(file for entry in settings.path for file in _files(entry))
        found.append(ImageSource(name="path", path=list(files), label=settings.label))
    return [one.model_copy(update={"skip": one.skip + settings.skip}) for one in found]


def _catalogued(name: str) -> ImageSource:
    files = catalogue.locate(name, "images")
    return ImageSource(name=name, path=list(map(str, files)), **LABELLING[name])


def _files(entry: str) -> list[str]:
    if not (files := list_files(entry)):
        raise UserError(f"There are no files at {entry}. A relative path starts from {Path.cwd()}.")
    if not (wanted := [file for file in files if is_image(file) or is_archive(file)]):
        raise UserError(
            f"{entry} holds no images, only files such as {PurePath(files[0]).name}. Give PNG, "
            "JPEG, GIF, BMP, TIFF, WebP or SVG files, or a zip or tar archive of them."
        )
    return wanted
