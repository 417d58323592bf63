from collections import Counter
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score, roc_auc_score
from support.benchmarks import random_space_of
from support.studies import word

from lexprobe.data.items.colours import BASIC_COLOURS
from lexprobe.runtime.errors import UserError
from lexprobe.spaces.space import Space
from lexprobe.study.analysis import AnalysisSettings
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.study.grounding import GroundingSettings
from lexprobe.tasks.benchmarks.kind import Trial, kind_named
from lexprobe.tasks.benchmarks.sample import Sample
from lexprobe.tasks.grounding.compare import on_covered_items
from lexprobe.tasks.reading import read_items


def own(tmp_path, kind, text):
    (path := tmp_path / "items.csv").write_text(text)
    return BenchmarkSettings(path=path, kind=kind)


def scored(settings, space):
    kind = kind_named((items := read_items(settings)).kind)
    outcomes = kind.score(Trial(items, space, settings))[""]
    sample = Sample(items, outcomes, np.flatnonzero(outcomes.covered))
    return outcomes, {metric.name: metric for metric in kind.metrics(sample)}


def painted(**nouns):
    """Each colour term is an axis, and each noun is the sum of the colours given for it."""
    rows = [[colour in colours.split() for colour in BASIC_COLOURS] for colours in nouns.values()]
    words = [colour.replace("grey", "gray") for colour in BASIC_COLOURS]
    return Space([*words, *nouns], np.vstack([np.eye(11), rows]).astype(np.float32))


def test_typical_colour_counts_first_places_and_divides_ties(tmp_path):
    space = painted(banana="yellow", zebra="black white", mouse="grey", crow="red")
    rows = "banana,Yellow\nzebra,black\nmouse,gray\ncrow,black\nyeti,white\norange,orange"
    outcomes, metrics = scored(own(tmp_path, "colour", f"Object,Color\n{rows}"), space)
    assert outcomes.covered.tolist() == [True, True, True, True, False]
    assert metrics["accuracy"].draws[0] == (1 + 0.5 + 1 + 0) / 4
    assert metrics["mean_rank"].draws[0] == (1 + 1.5 + 1 + 6.5) / 4


def test_chance_is_the_mean_score_of_the_same_answers_dealt_out_in_every_order(tmp_path):
    nouns = {"ant": "black", "bat": "black", "cod": "grey", "elk": "brown"}
    settings = own(tmp_path, "colour", "\n".join(map(",".join, nouns.items())))
    answers = ["black", "black grey", "pink", "brown"]
    dealt = [
        scored(settings, painted(**dict(zip(nouns, order, strict=True))))[1]
        for order in permutations(answers)
    ]
    for name in ("kappa", "accuracy", "mean_rank"):
        mean = np.mean([metrics[name].draws[0] for metrics in dealt])
        assert dealt[0][name].chance == pytest.approx(mean)


def test_kappa_is_scikit_learns_and_owes_nothing_to_a_hub(tmp_path):
    true, given = np.random.default_rng(0).choice(BASIC_COLOURS[:4], (2, 40), p=[0.7] + [0.1] * 3)
    nouns = [word(n) for n in range(40)]
    settings = own(tmp_path, "colour", "\n".join(map(",".join, zip(nouns, true, strict=True))))
    metrics = scored(settings, painted(**dict(zip(nouns, given, strict=True))))[1]
    assert next(iter(metrics)) == "kappa"
    assert metrics["kappa"].draws[0] == pytest.approx(cohen_kappa_score(true, given))
    for hub in ("black", "pink"):
        metrics = scored(settings, painted(**dict.fromkeys(nouns, hub)))[1]
        assert (metrics["kappa"].draws[0], metrics["commonest_answer"].draws[0]) == (0, 1)


def test_a_space_that_lacks_a_colour_term_has_no_score(tmp_path):
    space = painted(banana="yellow").subset(range(1, 12))
    _, metrics = scored(own(tmp_path, "colour", "noun,colour\nbanana,yellow"), space)
    assert np.isnan(metrics["accuracy"].draws[0])


def test_mcraes_colours_never_score_a_space_made_from_them(real_data):
    real_data("mcrae")
    settings = BenchmarkSettings(dataset="mcrae_colours")
    items = read_items(settings)
    typical = dict(zip(items.columns["noun"], items.columns["colour"], strict=True))
    assert (typical["banana"], typical["crow"]) == ("yellow", "black")
    assert "orange" not in typical
    perfect = painted(**typical)
    assert scored(settings, perfect)[1]["accuracy"].draws[0] == 1
    assert not scored(settings, replace(perfect, meta={"norms": ["mcrae"]}))[0].covered.any()


def test_the_phrases_are_balanced_and_scored_by_scikit_learns_auc():
    settings = BenchmarkSettings(dataset="colour_phrases")
    items = read_items(settings)
    counts = Counter(zip(items.columns["colour"], items.columns["literal"], strict=True))
    assert all(counts[colour, True] == counts[colour, False] for colour in BASIC_COLOURS)
    outcomes, metrics = scored(settings, random_space_of(items.words))
    expected = roc_auc_score(items.columns["literal"], outcomes.values[:, 0])
    assert metrics["auc"].draws[0] == pytest.approx(expected)
    assert metrics["auc_noun_alone"].draws[0] == 0.5
    pictured = ["red", "blue", "blood", "flag", "ink"]
    assert np.isnan(scored(settings, random_space_of(pictured))[1]["auc"].draws[0])


def test_the_noun_alone_exposes_a_file_whose_literal_nouns_are_the_concrete_ones(tmp_path):
    things, ideas = [word(n) for n in range(6)], [word(n) for n in range(6, 12)]
    space = painted(**dict.fromkeys(things, "red blue"), **dict.fromkeys(ideas, "pink"))
    rows = [f"{c},{noun},{noun in things}" for noun in things + ideas for c in ("red", "blue")]
    metrics = scored(own(tmp_path, "colour_phrases", "\n".join(rows)), space)[1]
    assert metrics["auc"].draws[0] == metrics["auc_noun_alone"].draws[0] == 1


@pytest.mark.parametrize(
    "text",
    [
        "colour,noun,label\nblue,sky,literal\nblue,note,Non-Literal",
        "Noun;Adjective;Literal\nsky;blue;1\nnote;blue;0",
        "phrase\tuse\nblue sky\tL\nblue note\tNL",
        "blue sky,literal\nblue note,figurative",
        "blue,sky,TRUE\nblue,note,FALSE",
    ],
)
def test_phrases_are_read_in_any_usual_layout(tmp_path, text):
    columns = read_items(own(tmp_path, "colour_phrases", text)).columns
    assert columns == {"colour": ["blue"] * 2, "noun": ["sky", "note"], "literal": [True, False]}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("blue sky,literal\nblue note,maybe", "line 3: the label 'maybe'"),
        ("a blue sky,literal\nblue note,no", "line 2: 'a blue sky' is not"),
        ("blue sky,literal\nred car,literal", "one label only"),
    ],
)
def test_bad_phrases_are_refused(tmp_path, rows, message):
    with pytest.raises(UserError, match=message):
        read_items(own(tmp_path, "colour_phrases", f"phrase,label\n{rows}"))


def test_text_and_vision_are_compared_on_the_pairs_that_have_images(tmp_path):
    words = [f"w{letter}" for letter in "abcdefghijkl"]
    text, truth = random_space_of(words, seed=1), random_space_of(words, seed=2)
    units = truth.vectors / np.linalg.norm(truth.vectors, axis=1, keepdims=True)
    pairs = [f"{words[a]},{words[b]},{units[a] @ units[b]}" for a in range(12) for b in range(a)]
    settings = own(tmp_path, "similarity", "\n".join(["word1,word2,score", *pairs]))
    spaces = {"text": text, "visual": truth.subset(range(9))}
    comparison = GroundingSettings(text="text", visual="visual"), AnalysisSettings(bootstrap=200)
    rows = on_covered_items(read_items(settings), spaces, settings, *comparison, threads=1)
    first, second = (row for row in rows if row["metric"] == "spearman")
    assert (first["n_used"], first["n_total"], first["exploratory"]) == (36, 66, True)
    assert second["score"] == pytest.approx(1)
    assert second["difference"] == pytest.approx(1 - first["score"])
    assert second["difference_low"] == pytest.approx(1 - first["high"])
