import itertools
import sys

import numpy as np
import pytest
from PIL import Image
from scipy.spatial.distance import cdist
from support.images import colour_space, coloured_files, encoded, speckled, striped, write_files

from lexprobe.runtime.errors import UserError
from lexprobe.spaces.grounded.from_images import space_from_images
from lexprobe.study.images import ImageSettings
from lexprobe.vision import codebook
from lexprobe.vision.bags import bag_describer, colour_histogram, nearest_words, pyramid
from lexprobe.vision.describe import describe_shard
from lexprobe.vision.labels import choose_pictures
from lexprobe.vision.pixels import map_pictures
from lexprobe.vision.shards import join_shards
from lexprobe.vision.sift import dense_sift


def test_the_colour_histogram_shares_each_pixel_among_its_neighbours():
    rgba = np.random.default_rng(0).integers(256, size=(5, 7, 4), dtype=np.uint8)
    slow = np.zeros((4, 4, 4))
    for *rgb, alpha in rgba.reshape(-1, 4):
        place = np.array(rgb) // 8 / 31 * 3
        for corner in itertools.product(range(4), repeat=3):
            slow[corner] += alpha * np.maximum(1 - np.abs(place - corner), 0).prod()
    np.testing.assert_allclose(colour_histogram(rgba, 4), slow.ravel() / slow.sum(), atol=1e-12)


def test_the_pyramid_has_lazebniks_weights():
    # Word 1 in the top right corner, and word 0 in the bottom left.
    counts = pyramid(np.array([1, 0]), np.array([[0.9, 0.1], [0.1, 0.9]]), 2, 2)
    whole, quarters, sixteenths = np.split(counts, [2, 10])
    assert [level.sum() for level in (whole, quarters, sixteenths)] == [0.25, 0.25, 0.5]
    assert np.argwhere(quarters.reshape(2, 2, 2)).tolist() == [[0, 1, 1], [1, 0, 0]]
    assert np.argwhere(sixteenths.reshape(4, 4, 2)).tolist() == [[0, 3, 1], [3, 0, 0]]


def test_a_descriptor_gets_its_nearest_visual_word():
    descriptors, words = np.random.default_rng(0).random((2, 60, 128), dtype=np.float32)
    expected = cdist(descriptors, words).argmin(axis=1)
    np.testing.assert_array_equal(nearest_words(descriptors, words), expected)


def test_words_of_one_colour_are_alike(tmp_path):
    space = colour_space(write_files(tmp_path / "in", coloured_files()), tmp_path / "out")
    cherry, oak, tomato = space.vectors
    assert tomato @ tomato == pytest.approx(1)
    assert tomato @ cherry > 0.7 > 0.1 > tomato @ oak


def test_the_vectors_depend_on_neither_shards_nor_threads(tmp_path):
    folder = write_files(tmp_path / "in", coloured_files())
    whole, settings = colour_space(folder, tmp_path / "whole"), {"visual_words": 0, "size": 32}
    shards = [tmp_path / f"shard{n}" for n in range(4)]  # one more than there are words
    for n, out in enumerate(shards):
        images = ImageSettings(path=folder, **settings)
        describe_shard(images, None, out, shard=n, n_shards=4, threads=2)
    words, vectors, _ = join_shards(shards)
    assert (words, vectors.tobytes()) == (whole.words, whole.vectors.tobytes())


@pytest.mark.parametrize(
    ("module", "settings", "extra"),
    [("cv2", {}, "vision"), ("torch", {"encoder": "a"}, "encoders")],
)
def test_a_missing_extra_gives_its_command(tmp_path, monkeypatch, module, settings, extra):
    monkeypatch.setitem(sys.modules, module, None)
    images = ImageSettings(path=write_files(tmp_path / "in", coloured_files()), **settings)
    with pytest.raises(UserError, match=rf"pip install '\.\[{extra}\]'"):
        space_from_images(images, tmp_path / "out", threads=1)


@pytest.mark.extras
class TestSift:
    @pytest.fixture(autouse=True)
    def cv2(self):
        return pytest.importorskip("cv2")

    def test_descriptors_are_opencvs_own_on_the_grid(self, cv2):
        image = speckled((120, 120, 120), 0, (40, 32)).convert("RGBA")
        descriptors, places = dense_sift(image, 24, 8)
        centres = [[x, y] for y in (12, 20) for x in (12, 20, 28)]
        np.testing.assert_allclose(places * (40, 32), centres)
        points = [cv2.KeyPoint(x, y, 4, 0) for x, y in centres]
        _, raw = cv2.SIFT_create().compute(np.asarray(image.convert("L")), points)
        np.testing.assert_allclose(descriptors**2, raw / raw.sum(axis=1)[:, None], atol=1e-6)

    @pytest.mark.parametrize("size", [(40, 40), (40, 3)])
    def test_a_blank_image_has_no_descriptors(self, size):
        assert dense_sift(Image.new("RGBA", size, "white"), 16, 4)[0].shape == (0, 128)

    def test_visual_words_tell_textures_apart_on_any_threads(self, tmp_path):
        angles = {"bar": 0, "fence": 0.1, "shelf": 1.57}
        files = {
            f"{w}/{n}.png": encoded(striped(a, n)) for w, a in angles.items() for n in range(3)
        }
        folder = write_files(tmp_path / "in", files)
        images = ImageSettings(path=folder, size=48, visual_words=2, colour_weight=0)
        one, three = (space_from_images(images, tmp_path / f"{n}", threads=n) for n in (1, 3))
        assert one.vectors.tobytes() == three.vectors.tobytes()
        bar, fence, shelf = one.vectors
        assert bar @ fence > 0.7 > 0.1 > bar @ shelf
        with pytest.raises(UserError, match="too few for 500 visual words"):
            codebook.fit_codebook(ImageSettings(path=folder, size=48), threads=1)

    def test_held_out_photographs_are_classified_far_above_chance(self, real_data):
        photographs = real_data("images/cifar100.tar")
        small = {"size": 64, "patch": 16, "step": 4, "visual_words": 200, "codebook_sample": 20_000}
        # A word's first images are the same for any limit, so the codebook sees no test image.
        training = ImageSettings(path=photographs, per_word=12, **small)
        describer = bag_describer(training, codebook.fit_codebook(training, threads=1))
        by_word = choose_pictures(training.model_copy(update={"per_word": 17})).values()
        pictures = itertools.chain(*by_word)
        found = dict(map_pictures(lambda _, image: describer.describe(image), pictures, 64, 1))
        words = np.array([describer.finish(sum(map(found.get, own[:12]))) for own in by_word])
        tested = np.array([describer.finish(found[one]) for own in by_word for one in own[12:]])
        right = (tested @ words.T).argmax(axis=1) == np.repeat(range(100), 5)
        assert right.mean() > 0.1  # chance is 0.01


@pytest.mark.extras
@pytest.mark.parametrize("kind", ["ViT", "ResNet"])
def test_an_encoder_gives_the_mean_of_its_own_pooled_states(tmp_path, kind):
    torch, transformers = map(pytest.importorskip, ["torch", "transformers"])
    torch.manual_seed(0)
    if kind == "ViT":  # a classifier, and so without the weights of a pooler
        sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2}
        config = transformers.ViTConfig(image_size=32, intermediate_size=8, **sizes)
        model = (whole := transformers.ViTForImageClassification(config)).vit.eval()
    else:
        config = transformers.ResNetConfig(embedding_size=8, hidden_sizes=[8], depths=[1])
        model = whole = transformers.ResNetModel(config).eval()
    whole.save_pretrained(encoder := tmp_path / "model")
    (encoder / "preprocessor_config.json").write_text(
        '{"image_processor_type": "ViTImageProcessor", "size": 32}'
    )
    images = [speckled((200, 30 * n, 60), n, (32, 32)) for n in range(3)]
    folder = write_files(tmp_path / "in", {f"dog{n}.png": encoded(i) for n, i in enumerate(images)})
    settings = ImageSettings(path=folder, encoder=str(encoder), size=32)
    one, two = (space_from_images(settings, tmp_path / f"{n}", threads=n) for n in (1, 2))
    assert one.vectors.tobytes() == two.vectors.tobytes()

    batch = torch.tensor(np.array(images)).permute(0, 3, 1, 2) / 127.5 - 1
    with torch.inference_mode():
        output = model(batch)
    states = output.last_hidden_state[:, 0] if kind == "ViT" else output.pooler_output.flatten(1)
    mean = torch.nn.functional.normalize(states).mean(0)
    np.testing.assert_allclose(one.vectors[0], mean / mean.norm(), atol=1e-5)
