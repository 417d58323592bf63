import pytest

from lexprobe.corpus.words.forms import lookup_forms
from lexprobe.corpus.words.word_table import Word

RAW = {"lowercase": True, "language": "en", "lemmas": None}


@pytest.mark.parametrize(
    ("word", "forms"),
    [
        ("spoke (to)", ["spoke"]),
        ("bat_(animal)", ["bat"]),
        (" Cafe\u0301 ", ["café"]),
        ("ice cream", ["ice cream", "ice_cream", "ice-cream", "ice\u00a0cream"]),
        ("(to)", ["(to)"]),
        ("NULL", ["null"]),
    ],
)
def test_a_rated_word_is_spelled_as_the_corpus_spells_it(word, forms):
    assert lookup_forms(word, RAW) == forms


def test_kept_case_is_tried_before_lower_case():
    assert lookup_forms("Turkey", {**RAW, "lowercase": False}) == ["Turkey", "turkey"]


@pytest.mark.parametrize(
    ("word", "first"),
    [("broke", "break"), ("left", "leave"), ("spoke (to)", "speak"), ("tired", "tired")],
)
def test_a_tagged_corpus_gets_a_taggers_lemma(word, first):
    assert lookup_forms(Word((word,), is_past=True), {**RAW, "lemmas": "corpus"})[0] == first


def test_a_tagged_corpus_falls_back_on_simplemma_where_it_has_the_language():
    assert lookup_forms("fireworks", {**RAW, "lemmas": "corpus"}) == ["fireworks", "firework"]
    assert lookup_forms("left", {**RAW, "lemmas": "corpus", "language": "xx"}) == ["left"]


def test_a_space_of_unknown_origin_is_tried_with_the_word_as_typed_first():
    assert lookup_forms("Café", None) == ["Café", "Cafe\u0301", "café", "cafe\u0301"]
    assert "ice_cream" in lookup_forms("Ice cream", None)
