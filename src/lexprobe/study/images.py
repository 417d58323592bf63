"""Settings of a visual space: which images, and how each is described."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from lexprobe.study.fields import OneOrMore, Seed, changed_keys, refuse_idle
from lexprobe.study.settings import Method, Settings

Labelling = Literal["auto", "folder", "name", "codepoint"]

MAX_SHARDS = 256
MAX_DIMENSIONS = 100_000
DEFAULT_SIZE = 128

_SIFT_KEYS = {"patch", "step", "pyramid", "codebook_sample"}
_BAG_KEYS = _SIFT_KEYS | {"visual_words", "colour_bins", "colour_weight"}


class ImageSource(Settings):
    """Files that are labelled by one rule, as `ImageSettings` describes it."""

    name: str
    path: OneOrMore
    label: Labelling = "auto"
    skip: OneOrMore = Field([])
    rename: dict[str, str] = Field({})


class ImageSettings(Method):
    """Images labelled by word, from your own files (`path`), the catalogue (`dataset`) or both."""

    path: OneOrMore = Field([])
    """One or a list of folders, globs, and zip or tar archives."""
    dataset: OneOrMore = Field([])
    """One or a list of names from `lexprobe data list`: `images`, `tuxpaint` or `openmoji`."""
    label: Labelling = "auto"
    """What names the word of an image in `path`: its `folder`, its file's `name` less any number,
    or the `codepoint` of an emoji. `auto` takes folders if there are several, or else names."""
    rename: dict[str, Annotated[str, Field(pattern=r"\S")]] = Field({})
    """Labels to replace, as in `{oak_tree: oak}`."""
    skip: OneOrMore = Field([])
    """Patterns of files to leave out, such as `drafts/*` or `*_mask.png`."""
    compounds: bool = True
    """Keep labels of several words, such as `ice_cream`."""
    per_word: int | None = Field(None, ge=1)
    """Use at most this many images of each word, drawn at random."""
    size: int | None = Field(None, ge=16, le=1024)
    """Pixels along an image's longer side, after scaling. By default 128, or an encoder's own."""
    visual_words: int = Field(500, ge=0, le=20_000)
    """Entries in the k-means codebook of SIFT descriptors; 0 leaves only colour."""
    patch: int = Field(24, ge=8, le=1024)
    """Width in pixels of the square that one SIFT descriptor describes."""
    step: int = Field(8, ge=1, le=1024)
    """Pixels between the points of the grid."""
    pyramid: int = Field(1, ge=0, le=3)
    """Levels of the spatial pyramid below the whole image: 1 adds quarters, 2 also sixteenths."""
    codebook_sample: int = Field(100_000, ge=2, le=5_000_000)
    """The most descriptors that the codebook is fitted to, drawn at random."""
    colour_bins: int = Field(5, ge=2, le=16)
    """Levels of red, green and blue in the colour histogram."""
    colour_weight: float = Field(0.5, ge=0, lt=1)
    """The share of colour in the cosine of two words; 0 leaves only SIFT."""
    encoder: str | None = None
    """A Hugging Face image model, by name or as a folder, in place of SIFT and colour."""
    revision: str = "main"
    """The encoder's branch, tag or commit."""
    unpickle: bool = False
    """Allow an encoder whose weights are a pickle, which runs any code that it holds."""
    seed: Seed = 1
    """Seed of the draws of images and descriptors, and of k-means."""
    shards: int | None = Field(None, ge=1, le=MAX_SHARDS)
    """Jobs that share the images. By default it follows their size. Results do not depend on it."""

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        if not (self.path or self.dataset):
            raise ValueError("give `path` (your own images), `dataset` (catalogue names) or both")
        changed = changed_keys(self)
        for applies, keys, reason in [
            (self.encoder, _BAG_KEYS, "beside 'encoder'"),
            (not self.encoder, {"revision", "unpickle"}, "without 'encoder'"),
            (not self.visual_words, _SIFT_KEYS | {"colour_weight"}, "with visual_words: 0"),
            (not self.colour_weight, {"colour_bins"}, "with colour_weight: 0"),
            (not self.path, {"label"}, "without 'path'"),
        ]:
            if applies:
                refuse_idle(changed & keys, reason)
        if self.needs_codebook():
            self._check_sift()
        return self

    def _check_sift(self) -> None:
        if self.patch > self.side():
            raise ValueError(f"'patch' is wider than the image; give at most {self.side()}")
        if self.codebook_sample < self.visual_words:
            raise ValueError("'codebook_sample' must be at least 'visual_words'")
        if (width := self.visual_words * self.n_regions()) > MAX_DIMENSIONS:
            raise ValueError(
                f"the pyramid would have {width:,} dimensions, and the limit is "
                f"{MAX_DIMENSIONS:,}; lower 'visual_words' or 'pyramid'"
            )

    def side(self) -> int:
        return self.size or DEFAULT_SIZE

    def n_regions(self) -> int:
        return sum(1 << 2 * level for level in range(self.pyramid + 1))

    def needs_codebook(self) -> bool:
        return not self.encoder and self.visual_words > 0

    def for_codebook(self) -> Self:
        """These settings without those that leave the codebook as it is."""
        return self.with_defaults(["pyramid", "colour_bins", "colour_weight", "shards"])

    def locate(self) -> str:
        """The function that makes a `vision.describe.Describer`."""
        if self.encoder:
            return "lexprobe.vision.encoder:encoder_describer"
        return "lexprobe.vision.bags:bag_describer"
