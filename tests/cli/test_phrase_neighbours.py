from pathlib import Path

import numpy as np
import pytest

from lexprobe.compose.phrases.observed import Examples, save_observed
from lexprobe.compose.phrases.phrase_types import TYPES
from lexprobe.spaces.space import Space

VECTORS = {
    "red": [15, 3, 19, 20],
    "moon": [24, 15, 1, 0],
    "sum": [39, 18, 20, 20],
    "mixture": [20.4, 10.2, 8.2, 8],
    "product": [360, 45, 19, 0],
    "ice_cream": [0, 0, -1, 0],
    "sorbet": [0, 0, -2, 0],
    "ice": [1, 0, 0, 0],
    "cream": [0, 1, 0, 0],
}


@pytest.fixture(autouse=True)
def space(lexprobe):
    space = Space([*VECTORS], np.array([*VECTORS.values()], np.float32))
    space.save(Path("space"))
    return space


@pytest.mark.parametrize(
    ("arguments", "first"),
    [
        (["Red  Moon"], "sum"),
        (["red moon", "--compose", "weighted", "--set", "weights=0.4,0.6"], "mixture"),
        (
            ["moon red", "--compose=weighted", "--set=weights=0.4,0.6", "--type=verb_object"],
            "mixture",
        ),
        (["red moon", "--compose", "multiplicative"], "product"),
        (["ice cream"], "sorbet"),
    ],
)
def test_a_phrase_is_composed_unless_it_is_an_entry(lexprobe, arguments, first):
    assert lexprobe("neighbours", "space", *arguments).out.startswith(f"{first}\t1.000\n")


def test_an_entry_is_composed_on_request_and_its_words_are_no_neighbours(lexprobe):
    lines = lexprobe("neighbours", "space", "ice cream", "--compose", "additive").out.splitlines()
    assert lines[0].startswith("moon\t")
    assert {line.split("\t")[0] for line in lines} == VECTORS.keys() - {"ice", "cream"}


def test_a_lexical_function_is_fitted_to_stored_phrases(lexprobe, space):
    words, sorbet = np.array([[0, 1, 0], [0, 7, 0], [0, 8, 0]]), space.vectors[[6, 6, 6]]
    seen = {n: Examples(words[:, : t.n_words], np.full(3, 5), sorbet) for n, t in TYPES.items()}
    save_observed(Path("phrases"), seen, space)
    options = ["--compose", "lexical_function", "--phrases", "phrases"]
    assert lexprobe("neighbours", "space", "red sum", *options).out.startswith("ice_cream\t0.9")
    assert "'ice' has no" in lexprobe("neighbours", "space", "ice sum", *options).err


@pytest.mark.parametrize(
    ("arguments", "parts"),
    [
        (["blue mooon"], ["'blue' has no vector", "'mooon' has no vector", "'moon'?"]),
        (["red moon", "--compose", "lexical_function"], ["--phrases"]),
        (["red moon", "--compose", "aditive"], ["'additive'?"]),
        (["red moon", "--type", "subject_verb_object"], ["has 3 words"]),
        (["red moon", "--phrases", "space"], ["no effect"]),
        (["red", "--compose", "additive"], ["two words"]),
        (["ice cream", "--compose", "multiplicative"], ["zeros"]),
    ],
)
def test_what_cannot_be_composed_is_named(lexprobe, arguments, parts):
    done = lexprobe("neighbours", "space", *arguments)
    assert (done.status, done.out) == (2, "")
    assert all(part in done.err for part in parts)
