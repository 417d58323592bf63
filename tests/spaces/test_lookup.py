import numpy as np
import pytest

from lexprobe.data.load_ratings import load_ratings
from lexprobe.data.ratings import Ratings
from lexprobe.spaces.lookup import find_rated_entries
from lexprobe.spaces.space import Space
from lexprobe.spaces.word_rows import rows_of
from lexprobe.study.ratings import RatingsSettings


def entries(words, vocabulary, normalising=None, **labels):
    space = Space(vocabulary, np.eye(len(vocabulary), dtype="f4"), {"normalising": normalising})
    return find_rated_entries(Ratings(words, ["size"], np.ones((len(words), 1)), **labels), space)


def test_saw_is_a_verb_only_where_the_ratings_say_so():
    tagged = ["saw", "see"], {"lemmas": "corpus"}
    assert entries(["saw", "saw (to)"], *tagged) == ["saw", "see"]
    assert entries(["saw", "saw"], *tagged, word_classes=["noun", "verb"]) == ["saw", "see"]
    assert entries(["saw"], *tagged, dataset="binder") == ["see"]


def test_a_table_all_in_capitals_does_not_get_the_vectors_of_acronyms():
    vocabulary = ["CAT", "cat", "NATO"]
    assert entries(["CAT", "NATO"], vocabulary) == ["cat", "NATO"]
    assert entries(["CAT", "cat"], vocabulary) == ["CAT", "cat"]


CASED = ["BILL", "Bill", "bill", "Ice_Cream", "ice_cream", "AIDS", "aids", "Paris"]


@pytest.mark.parametrize("style", [str.lower, str.upper, str.title, str.capitalize])
def test_the_letter_case_of_a_table_changes_no_entry(style):
    words = [style("bill"), style("ice cream"), f"{style('aids')} (to)", "42"]
    assert entries(words, CASED) == ["bill", "ice_cream", "aids", None]
    space = Space(CASED, np.eye(len(CASED), dtype="f4"))
    assert rows_of(words, space).tolist() == [2, 4, 6, -1]


def test_a_stray_row_does_not_hide_that_a_table_is_in_capitals():
    assert entries(["BILL", *"ABCDEFGHIJ", "aids"], CASED)[0] == "bill"


def test_names_and_acronyms_keep_their_capitals():
    assert entries(["Bill", "AIDS", "aids"], CASED) == ["Bill", "AIDS", "aids"]
    assert entries(["Bill", "AIDS", "Paris"], CASED) == ["bill", "AIDS", "Paris"]
    assert entries(["猫", "AIDS"], CASED) == [None, "AIDS"]


def test_a_table_of_names_can_keep_its_case(tmp_path):
    (tmp_path / "names.csv").write_text("word,size\nBill,1\nParis,2\nAnn,3\n")
    ratings = load_ratings(RatingsSettings(path=tmp_path / "names.csv", keep_case=True))
    space = Space(CASED, np.eye(len(CASED), dtype="f4"))
    assert find_rated_entries(ratings, space) == ["Bill", "Paris", None]
    assert rows_of(ratings.words, space, "exact").tolist() == [1, 7, -1]
