import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.sentences import HEADER, items_of
from support.tables import delimited, workbook

from lexprobe.runtime.errors import UserError
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.tasks.reading import read_items
from lexprobe.tasks.sentences.words import pieces, split_sentences

ROWS = [
    ['"Stop," she said.', "She said: stop; now.", 1],
    ["The café's shut.", 'It is 5" wide.', 0],
    ["null", "NA", 0],
    ["Cats chase mice.", "Mice, cats chase.", 1],
    ['"Half a quote', 'its end"', 1],
]
TABLE = [HEADER, *ROWS]
RAW_TABS = "".join("\t".join(map(str, row)) + "\n" for row in TABLE)
SAME = {
    "commas": delimited(TABLE),
    "semicolons": delimited(TABLE, ";", "\r\n").encode("cp1252"),
    "tabs without quoting": RAW_TABS.encode("utf-8-sig"),
    "tabs with quoting": delimited(TABLE, "\t", quoting=csv.QUOTE_NONNUMERIC).encode("utf-16"),
    "typeset": delimited(TABLE).replace("é's", "e\u0301’s"),
    "no header": delimited(ROWS),
    "unknown header": delimited([["this", "that", "same"], *ROWS]),
    "title and index": delimited([["Pairs"], [], *([at or "", *r] for at, r in enumerate(TABLE))]),
    "as msrp": delimited(
        [
            ["Quality", "#1 ID", "#2 ID", "#1 String", "#2 String"],
            *([c, 7, 8, a, b] for a, b, c in ROWS),
        ]
    ),
    "yes and no": delimited([HEADER, *([a, b, ["No", "YES"][c]] for a, b, c in ROWS)]),
    "unlabelled pairs": delimited([*TABLE, ["a", "b", ""], ["c", "d", "-"]]),
    "workbook": workbook(S=[HEADER, *([a, b, bool(c)] for a, b, c in ROWS)]),
}


@pytest.mark.parametrize("form", SAME)
def test_ordinary_files_give_the_clean_result(tmp_path, form):
    items, _ = items_of(tmp_path, "paraphrase", SAME[form])
    assert list(map(list, zip(*items.columns.values(), strict=True))) == ROWS


texts = st.text("aé猫 ,;\"'.1", max_size=12).map(lambda text: " ".join(f"a {text} z".split()))


@given(
    rows=st.lists(st.tuples(texts, texts, st.integers(0, 50).map(lambda n: n / 10)), min_size=2),
    style=st.sampled_from([(",", "\n", "."), (";", "\r\n", ","), ("\t", "\r", ".")]),
)
def test_any_saved_pairs_come_back(tmp_path_factory, rows, style):
    content = delimited([HEADER, *rows], *style)
    items, _ = items_of(tmp_path_factory.mktemp("pairs"), "relatedness", content)
    assert list(zip(*items.columns.values(), strict=True)) == rows


BAD = {
    "a label that is no answer": ("paraphrase", [*ROWS, ["a", "b", 2]], None, "line 7: '2'"),
    "no words": ("paraphrase", [*ROWS, ["a", "?!", 1]], None, "line 7.*0 words"),
    "a whole book": ("paraphrase", [*ROWS, ["a", "b " * 1001, 1]], None, "line 7.*1,001 words"),
    "one label": ("entailment", [["a", "b", "x"], ["c", "d", "X"]], None, "1 different label"),
    "a new label": ("entailment", [["a", "b", "2"]], ROWS, "label '2', which .*train.csv lacks"),
    "text for a rating": ("relatedness", [*ROWS, ["a", "b", "high"]], None, "line 7.*'high'"),
    "training on the test": ("paraphrase", ROWS, ROWS, "also a test item"),
}


@pytest.mark.parametrize("case", BAD)
def test_bad_files_are_refused_by_name(tmp_path, case):
    *given, message = BAD[case]
    with pytest.raises(UserError, match=rf"\.csv.*{message}"):
        items_of(tmp_path, *given)


@pytest.mark.parametrize(("kind", "n_kept"), [("paraphrase", 5), ("entailment", 6)])
def test_a_test_pair_is_never_trained_on(tmp_path, kind, n_kept):
    train = [*ROWS, ["A b!", "c", 1], ["c", "a b", 1]]
    items, _ = items_of(tmp_path, kind, [["a b", "c", 1]], train)
    assert len(items.training["gold"]) == n_kept


def test_pairs_that_share_a_sentence_are_one_unit_unless_most_do(tmp_path):
    apart = [[f"a{n}", f"b{n}", n] for n in range(30)]
    linked, _ = items_of(tmp_path, "relatedness", [["x", "y", 1], ["z", "X.", 2], *apart])
    assert linked.units[:3] == [0, 0, 1]
    star, _ = items_of(tmp_path, "relatedness", [["x", "y", 1], ["y", "x", 2], ["x", "z", 3]])
    assert star.units == [0, 0, 1]


def test_sentences_are_split_as_corpora_are():
    assert split_sentences(["It isn’t well-known.", "", "U.S"]) == [
        ["It", "isn’t", "well-known"],
        [],
        ["U", "S"],
    ]
    assert [*map(pieces, ["isn’t", "can't", "n't", "cat's", "well-known", "o'clock"])] == [
        *(["is", "not"], ["can", "not"], ["not"], ["cat", "'s"], ["well", "known"], ["o'clock"])
    ]


@pytest.mark.parametrize(
    ("name", "kind", "n_test", "gold_sum"),
    [
        ("sick", "relatedness", 4927, None),
        ("sick", "entailment", 4927, 7000),
        ("msrp", None, 1725, 1147),
    ],
)
def test_published_sets(real_data, name, kind, n_test, gold_sum):
    real_data(name)
    items = read_items(BenchmarkSettings(dataset=name, kind=kind))
    assert len(items) == n_test
    assert 0.97 < len(items.training["gold"]) / {"sick": 5000, "msrp": 4076}[name] <= 1
    gold = items.columns["gold"]
    assert sum(gold) == gold_sum if gold_sum else (min(gold), max(gold)) == (1, 5)
