import shutil
import tarfile
import zipfile

import numpy as np
import pytest
from PIL import Image
from support.images import colour_space, coloured_files, encoded, speckled, write_files

from lexprobe.runtime.errors import UserError
from lexprobe.study.images import ImageSettings
from lexprobe.vision import pixels
from lexprobe.vision.labels import choose_pictures
from lexprobe.vision.pixels import Unreadable, decode, on_white


def labels(folder, names, **settings):
    write_files(folder, dict.fromkeys(names, b""))
    chosen = choose_pictures(ImageSettings(path=folder, **settings))
    return {word: len(pictures) for word, pictures in chosen.items()}


def test_sub_folders_name_the_words(tmp_path):
    names = ["train/Oak Tree/1.png", "test/oak_tree/x.JPG", "null/a.gif", "007/a.png", "cat_2.png"]
    clutter = ["null/._a.gif", "null/Thumbs.db", "null/notes.txt", "__MACOSX/dog/1.png"]
    found = labels(tmp_path, [*names, "cafe\u0301/1.png", *clutter])
    assert found == {"007": 1, "café": 1, "cat": 1, "null": 1, "oak_tree": 2}


def test_in_one_folder_the_files_name_the_words(tmp_path):
    dogs = ["dog.png", "Dog2.png", "dog_01b.jpg", "dog (2).png", "dog - Copy.png", "3_dog.png"]
    found = labels(tmp_path, [f"all/{name}" for name in [*dogs, "007.png", "ice cream-1.png"]])
    assert found == {"007": 1, "dog": 6, "ice_cream": 1}


def test_labels_can_be_renamed_skipped_and_limited(tmp_path):
    names = ["a/mp3.png", "a/oak_tree1.png", "b/ice_cream.png", "b/oak_mask.png", "old/oak.png"]
    settings = {"rename": {"Oak Tree": "oak", "mp3": "mp3"}, "skip": ["old/*", "*_mask.*"]}
    assert labels(tmp_path, names, label="name", compounds=False, **settings) == {
        "mp3": 1,
        "oak": 1,
    }


def test_an_emoji_is_labelled_by_its_unicode_name(tmp_path):
    names = ["1F34C.svg", "2602-FE0F.svg", "emoji_u1f34e.png", "1F1E6-1F1E8.svg", "E000.svg"]
    assert list(labels(tmp_path, names, label="codepoint")) == ["banana", "red_apple", "umbrella"]


def test_the_draw_of_images_follows_the_seed(tmp_path):
    write_files(tmp_path, {f"dog{n}.png": b"" for n in range(30)})
    first, again, other = (
        choose_pictures(ImageSettings(path=tmp_path, per_word=4, seed=seed))["dog"]
        for seed in (1, 1, 2)
    )
    assert len(first) == 4
    assert first == again
    assert {one.file for one in first} != {one.file for one in other}


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar", "xztar"])
def test_an_archive_gives_the_vectors_of_its_folder(tmp_path, kind):
    folder = write_files(tmp_path / "it's [a] folder", coloured_files())
    archive = shutil.make_archive(tmp_path / "packed", kind, tmp_path, folder.name)
    loose = colour_space(folder, tmp_path / "a", per_word=2)
    packed = colour_space(archive, tmp_path / "b", per_word=2, threads=3)
    assert packed.words == loose.words == ["cherry", "oak_tree", "tomato"]
    np.testing.assert_array_equal(packed.vectors, loose.vectors)


def test_no_member_of_an_archive_is_written_anywhere(tmp_path):
    (tmp_path / "in").mkdir()
    with zipfile.ZipFile(archive := tmp_path / "in" / "a.zip", "w") as packed:
        for name, content in coloured_files().items():
            packed.writestr(f"../{name}", content)
    assert len(colour_space(archive, tmp_path / "out").words) == 3
    assert not list(tmp_path.rglob("*.png"))


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar"])
def test_a_cut_archive_is_refused_and_leaves_no_space(tmp_path, kind):
    folder = write_files(tmp_path / "images", coloured_files())
    archive = tmp_path / shutil.make_archive(tmp_path / "cut", kind, folder)
    end = archive.stat().st_size // 2
    if kind == "tar":  # between two members, where tarfile itself sees an ordinary end
        with tarfile.open(archive) as tar:
            end = tar.getmembers()[6].offset
    archive.write_bytes(archive.read_bytes()[:end])
    with pytest.raises(UserError, match="cut short"):
        colour_space(archive, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_corrupt_image_is_named_and_counted(tmp_path, caplog):
    files = coloured_files()
    clean = colour_space(write_files(tmp_path / "clean", files), tmp_path / "a")
    bad = {"tomato/cut.png": files["tomato/0.png"][:200], "ghost/page.jpg": b"<html>"}
    folder = write_files(tmp_path / "mixed", files | bad)
    (folder / "tomato" / "link.png").symlink_to("gone.png")
    space = colour_space(folder, tmp_path / "b")
    assert set(space.meta["unreadable"]) == {
        str(folder / name) for name in [*bad, "tomato/link.png"]
    }
    assert space.meta["seen"] == {"cherry": 3, "oak_tree": 3, "tomato": 3}
    np.testing.assert_array_equal(space.vectors, clean.vectors)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "no files at"),
        ({"words.txt": b"dog"}, "holds no images, only files such as words.txt"),
        ({"dog.png": b"text"}, r"None of the 1 images can be read:\n.*dog\.png"),
    ],
)
def test_a_source_without_images_is_refused(tmp_path, files, message):
    with pytest.raises(UserError, match=message):
        colour_space(write_files(tmp_path / "images", files), tmp_path / "out")


def test_an_absent_collection_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXPROBE_DATA", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with pytest.raises(UserError, match=r"'images' is missing.*cifar100\.tar"):
        choose_pictures(ImageSettings(dataset="images"))


def test_a_photograph_is_turned_upright():
    upright, exif = speckled((100, 100, 100), 1), Image.Exif()
    exif[0x0112] = 6
    stored = encoded(upright.transpose(Image.Transpose.ROTATE_90), exif=exif)
    np.testing.assert_array_equal(decode(stored, 24).convert("RGB"), upright)


@pytest.mark.parametrize(
    ("mode", "format"),
    [("L", "PNG"), ("P", "GIF"), ("LA", "PNG"), ("CMYK", "JPEG"), ("RGB", "WEBP"), ("RGB", "BMP")],
)
def test_every_kind_of_file_gives_the_same_grey(mode, format):
    grey = Image.new("L", (20, 10), 90).convert(mode)
    found = decode(encoded(grey, format), 16)
    assert found.size == (16, 8)
    np.testing.assert_allclose(np.asarray(found)[4, 8], (90, 90, 90, 255), atol=2)


def test_sixteen_bit_grey_is_scaled_and_not_clipped():
    deep = Image.fromarray(np.full((16, 16), 90 * 257, np.uint16))
    assert decode(encoded(deep), 16).getpixel((0, 0)) == (90, 90, 90, 255)


def test_what_is_transparent_is_white_whatever_its_hidden_colour():
    image = Image.new("RGBA", (16, 16), (0, 0, 0, 0))
    image.paste((255, 0, 0, 255), (4, 4, 12, 12))
    page = on_white(decode(encoded(image), 16))
    assert (page.getpixel((0, 0)), page.getpixel((8, 8))) == ((255, 255, 255), (255, 0, 0))


def test_an_image_past_the_pixel_limit_is_not_decoded(monkeypatch):
    monkeypatch.setattr(pixels, "MAX_PIXELS", 400)
    with pytest.raises(Unreadable, match="24 x 20 pixels, and the limit is 400"):
        decode(encoded(speckled((0, 0, 0), 1))[:100], 16)


@pytest.mark.extras
def test_svg_is_drawn_at_the_size_asked_for():
    pytest.importorskip("resvg_py")
    svg = b"""<svg xmlns="http://www.w3.org/2000/svg" width="9000mm" height="4500mm"
        viewBox="0 0 2 1"><rect width="1" height="1" fill="red"/></svg>"""
    image = decode(svg, 32, is_svg=True)
    assert image.size == (32, 16)
    assert (image.getpixel((4, 8)), image.getpixel((28, 8))[3]) == ((255, 0, 0, 255), 0)
    with pytest.raises(Unreadable):
        decode(svg[:60], 32, is_svg=True)
