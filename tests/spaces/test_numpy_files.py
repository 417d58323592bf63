import gzip
import tracemalloc

import numpy as np
import pytest

from lexprobe.runtime.errors import UserError
from lexprobe.spaces.export import export_space
from lexprobe.spaces.open import open_space
from lexprobe.spaces.space import Space

WORDS = ["null", "Größe", "ice cream", "x\u2028y"]
LIST = "\n".join(WORDS) + "\n"
VECTORS = np.random.default_rng(0).normal(size=(4, 3)).astype(np.float32)


@pytest.fixture
def save(tmp_path):
    def with_lists(lists, array=VECTORS):
        for name, text in lists.items():
            (tmp_path / name).write_bytes(
                (gzip.compress if ".gz" in name else bytes)(text.encode())
            )
        np.save(tmp_path / "de_vectors.npy", array)
        return tmp_path / "de_vectors.npy"

    return with_lists


@pytest.mark.parametrize(
    "lists",
    [
        {"words.txt": LIST},
        {"Vocab.txt.gz": LIST},
        {"de_vectors.vocab": LIST.replace("\n", " 25\n")},
        {"de_words.txt": LIST, "en_words.txt": "a\nb\nc\nd\n"},
        {"de_vectors.txt": "\ufeff" + LIST.replace("\n", "\r\n\r\n"), "words.txt": "other"},
        {"de_vectors.words.txt": LIST, "de_vectors.vocab": "other"},
        {"words.txt": LIST, "vocab.txt": LIST.strip()},
    ],
)
def test_the_word_list_is_found_beside_the_array(save, lists):
    space = open_space(path := save(lists))
    assert space.words == WORDS
    assert np.array_equal(space.vectors, VECTORS)
    some = open_space(path, {"Größe", "absent"})
    assert (some.words, some.meta["sample"]) == (["Größe"], WORDS)
    assert np.array_equal(some.vectors, VECTORS[1:2])


@pytest.mark.parametrize("dtype", ["<f2", ">f8", "i1"])
def test_any_type_of_number_is_read_and_a_blank_line_keeps_its_row(save, dtype):
    array = np.asfortranarray([[1, 2], [3, 4], [5, 6]], dtype)
    space = open_space(save({"words.txt": "a\n\nc\n"}, array))
    assert (space.words, space.vectors.tolist()) == (["a", "c"], [[1, 2], [5, 6]])


def test_the_same_vectors_as_text_are_not_taken_for_the_list(save):
    path = save({"words.txt": LIST})
    export_space(open_space(path), path.with_suffix(".txt"))
    assert open_space(path).words == WORDS


@pytest.mark.parametrize(
    ("lists", "array", "message"),
    [
        ({}, VECTORS, r"without words.*de_vectors\.words\.txt"),
        ({"words.txt": "word\n" + LIST}, VECTORS, "lists 5 words, but .* has 4 rows"),
        ({"words.txt": "a\nb\nc\n\n"}, VECTORS, "lists 3 words"),
        ({"de_words.txt": "a\n", "words.txt": LIST}, VECTORS, "lists 1 words"),
        ({"words.txt": LIST, "vocab.txt": "a\nb\nc\nd\n"}, VECTORS, r"vocab\.txt or .*words\.txt"),
        ({"words.txt": LIST}, VECTORS.T, "transposed"),
        ({"words.txt": LIST}, VECTORS[:, 0], r"shape \(4,\)"),
        ({"words.txt": LIST}, VECTORS.astype(object), "Python objects"),
        ({"words.txt": LIST}, np.full((4, 3), 1e50), "'null' holds NaN or infinity"),
    ],
)
def test_an_array_and_a_list_that_do_not_fit_are_refused(save, lists, array, message):
    with pytest.raises(UserError, match=message):
        open_space(save(lists, array))


@pytest.mark.parametrize(
    ("damage", "message"), [(lambda whole: whole[:-5], "cut short"), (gzip.compress, "Decompress")]
)
def test_an_array_that_cannot_be_mapped_is_refused(save, damage, message):
    path = save({"words.txt": LIST})
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(UserError, match=message):
        open_space(path)


def test_a_stored_space_is_not_read_without_its_rules(tmp_path):
    Space(WORDS, VECTORS).save(tmp_path / "space")
    with pytest.raises(UserError, match="Name its folder"):
        open_space(tmp_path / "space" / "vectors.npy")


def test_unwanted_rows_stay_on_disk(save):
    path = save({"words.txt": "\n".join(map(str, range(5000)))}, np.ones((5000, 500)))
    tracemalloc.start()
    space = open_space(path, {"7"})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert space.words == ["7"]
    assert peak < path.stat().st_size / 5
