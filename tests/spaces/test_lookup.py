import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexprobe.corpus.words.word_table import WordTable
from lexprobe.data.load_ratings import load_ratings
from lexprobe.data.ratings import Ratings
from lexprobe.spaces.space import Space
from lexprobe.spaces.words.lookup import (
    find_entries,
    find_entry,
    find_typed,
    passed_over,
    possible_entries,
    rated_words,
)
from lexprobe.study.ratings import RatingsSettings


def entries(words, vocabulary, normalising=None, **labels):
    space = Space(vocabulary, np.eye(len(vocabulary), dtype="f4"), {"normalising": normalising})
    ratings = Ratings(words, ["size"], np.ones((len(words), 1)), **labels)
    return find_entries(rated_words(ratings), space)


def space_of(vocabulary, **meta):
    return Space(vocabulary, np.eye(len(vocabulary), dtype="f4"), meta)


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


def test_a_stray_row_does_not_hide_that_a_table_is_in_capitals():
    assert entries(["BILL", *"ABCDEFGHIJ", "aids"], CASED)[0] == "bill"


def test_names_and_acronyms_keep_their_capitals():
    assert entries(["Bill", "AIDS", "aids"], CASED) == ["Bill", "AIDS", "aids"]
    assert entries(["Bill", "AIDS", "Paris"], CASED) == ["bill", "AIDS", "Paris"]
    assert entries(["猫", "AIDS"], CASED) == [None, "AIDS"]


def test_a_table_of_names_can_keep_its_case(tmp_path):
    (tmp_path / "names.csv").write_text("word,size\nBill,1\nParis,2\nAnn,3\n")
    for case in ("title", "exact"):
        ratings = load_ratings(RatingsSettings(path=tmp_path / "names.csv", case=case))
        assert find_entries(rated_words(ratings), space_of(CASED)) == ["Bill", "Paris", None]


def test_one_column_of_a_benchmark_may_be_in_capitals_but_a_few_acronyms_are_no_style():
    cues, targets = ["BILL", *"ABCDEFGHIJ"], [*"abcdefghijk"]
    table = WordTable([*cues, *targets], columns=[cues, targets])
    assert find_entries(table, space_of(CASED))[0] == "bill"
    table = WordTable(["AIDS", *targets], columns=[["AIDS"], targets])
    assert find_entries(table, space_of(CASED))[0] == "AIDS"


def test_tags_are_kept_or_dropped_for_the_whole_table():
    table = WordTable(["rock-n", "sing-v", "red-j"])
    plain = space_of(["rock-n", "rock", "sing", "red"])
    assert find_entries(table, plain) == ["rock", "sing", "red"]
    assert find_entries(table, space_of([*table.words, "rock"])) == table.words
    assert find_entries(WordTable(["vitamin-a", "sing"]), space_of(["vitamin"])) == [None, None]


def test_a_word_takes_the_tag_of_its_class():
    space = space_of(["run_NOUN", "run_VERB", "red_ADJ"], entry_tags=["_NOUN", "_VERB", "_ADJ"])
    table = WordTable(["run", "run", "run", "red"], classes=["noun", "verb", "", "noun"])
    assert find_entries(table, space) == ["run_NOUN", "run_VERB", "run_NOUN", "red_ADJ"]
    assert find_entries(WordTable(["run-v", "run-n"]), space) == ["run_VERB", "run_NOUN"]


GERMAN = ["Hund", "Katze", "Blume", "Wein", "schön", "laufen"]


@pytest.mark.parametrize("language", ["de", None])
def test_german_in_capitals_gets_nouns_with_a_capital_and_other_words_without(language):
    space = space_of([*map(str.lower, GERMAN), *map(str.title, GERMAN)], language=language)
    assert find_entries(WordTable([*map(str.upper, GERMAN)]), space) == GERMAN
    nouns = [*GERMAN[:4], "Laufen"]
    assert find_entries(WordTable(nouns), space) == nouns


def test_german_in_lower_case_finds_its_nouns():
    space = space_of([*GERMAN, "hund"], language="de")
    assert find_entries(WordTable([*map(str.lower, GERMAN)]), space) == GERMAN


SPELLINGS = st.text("aAıIİi -_'’n()", min_size=1, max_size=4)


@given(
    st.lists(SPELLINGS, min_size=1, max_size=4),
    st.lists(SPELLINGS, min_size=1, max_size=30, unique=True),
    st.sampled_from(["nearest", "lower", "title", "exact"]),
    st.sampled_from([None, "tr"]),
)
def test_reading_only_the_possible_entries_changes_no_look_up(words, others, case, language):
    styles = (str, str.lower, str.upper, str.title)
    vocabulary = [*{style(one): None for one in [*others, *words] for style in styles}]
    table, whole = WordTable(words, case), space_of(vocabulary, language=language)
    wanted = possible_entries([table], whole.meta)
    part = whole.subset([row for row, entry in enumerate(vocabulary) if entry in wanted])
    assert find_entries(table, part) == find_entries(table, whole)


def test_a_typed_word_finds_the_german_noun_among_lemmas_in_lower_case():
    rules = {"lowercase": True, "language": "de", "lemmas": "simplemma", "rules": 2}
    space = space_of(["wein", "weinen", "gehen"], normalising=rules)
    assert [find_typed(word, space) for word in ("wein", "weint", "ging")] == space.words
    assert find_entry("wein", space) == "weinen"


def test_a_stored_space_is_asked_for_the_spelling_that_its_own_rules_left():
    space = space_of(["\ufb01sh", "fish"], normalising={"lowercase": True, "language": "en"})
    assert find_entries(WordTable(["\ufb01sh", "fish"]), space) == space.words


@pytest.mark.parametrize(("rated", "entry"), [("צ\u05f3יפס", "צ'יפס"), ("צ'יפס", "צ\u05f3יפס")])
def test_a_geresh_may_be_typed_as_an_apostrophe_on_either_side(rated, entry):
    assert find_entry(rated, space_of([entry])) == entry


def test_a_stray_word_does_not_hide_that_a_table_is_in_title_case():
    assert entries(["Bill", *(f"W{a}" for a in "abcdefghij"), "iPod"], CASED)[0] == "bill"


@pytest.mark.parametrize(
    ("column", "taken"),
    [
        ("Bill Susan Helen Ahmed Olga Kenji Marta Ingrid Pablo Sofia", ("Bill", "bill")),
        ("Bill Table Chair Window Garden River Horse Bread Cloud Stone", ("bill", "Bill")),
    ],
)
def test_a_column_in_title_case_keeps_its_capitals_only_if_it_holds_names(column, taken):
    first, second = column.split(), [*"abcdefghij"]
    table = WordTable([*first, *second], columns=[first, second])
    assert passed_over(table, space_of(CASED)) == {"Bill": taken}


@pytest.mark.parametrize(
    ("language", "table", "meant"),
    [
        ("el", "ΣΚΥΛΟΣ ΓΑΤΑ", "σκύλος γάτα"),
        ("fr", "ECOLE FORÊT", "école forêt"),
        ("de", "FUSS GRÖSSE MASSE SPASS", "Fuß Größe Masse Spaß"),
        ("nl", "IJzer Huis", "ijzer huis"),
        (None, "hund katze blume baum schön", "Hund Katze Blume Baum schön"),
    ],
)
def test_what_a_tables_style_hides_is_restored(language, table, meant):
    vocabulary = [*{*meant.split(), *table.split(), "Maße"} - {"SPASS"}]
    found = find_entries(WordTable(table.split()), space_of(vocabulary, language=language))
    assert found == meant.split()
