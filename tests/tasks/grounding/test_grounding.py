from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import false_discovery_control
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from support.images import planted

from lexprobe.learners.learner import Problem
from lexprobe.spaces.space import Space
from lexprobe.study.analysis import AnalysisSettings
from lexprobe.study.grounding import GroundingSettings
from lexprobe.study.learners import RidgeSettings
from lexprobe.tasks.grounding.fit import predict
from lexprobe.tasks.grounding.ratings import vision_gains
from lexprobe.tasks.ratings.align import shared_words
from lexprobe.tasks.ratings.single import probe_space

SETTINGS = GroundingSettings(text="text", visual="visual", shuffles=3)
ANALYSIS = AnalysisSettings(bootstrap=200, permutations=0)


def gains(text, visual, ratings, threads=1):
    rows = vision_gains(text, visual, ratings, SETTINGS, ANALYSIS, threads=threads)
    return {row["name"]: row for row in rows}


@pytest.fixture(scope="module")
def found():
    return gains(*planted())


def test_vision_improves_the_attribute_that_only_it_knows(found):
    verdicts = [found[name]["verdict"] for name in ("told", "shown", "noise")]
    assert verdicts == ["not shown", "better", "not shown"]
    shown = found["shown"]
    assert 0.5 < shown["low"] < shown["difference"] < shown["high"]
    assert shown["shuffled"] < 0.2
    assert (shown["n_words"], shown["n_rated"], shown["exploratory"]) == (150, 200, False)


def test_domains_and_adjustments_follow_from_the_attributes(found):
    attributes = [found[name] for name in ("told", "shown", "noise")]
    differences, p, q = ([row[key] for row in attributes] for key in ("difference", "p", "q"))
    assert found["known"]["difference"] == pytest.approx(np.mean(differences[:2]))
    assert found[""]["difference"] == pytest.approx(np.mean(differences))
    np.testing.assert_allclose(q, false_discovery_control(p))


def test_the_text_score_is_the_ordinary_ridge_probe_on_the_seen_words(found):
    text, _, ratings = planted()
    probe = probe_space(text, ratings.take(range(150)), RidgeSettings(), ANALYSIS, threads=1)
    ours = [found[name]["text"] for name in ratings.attributes]
    np.testing.assert_allclose(ours, probe.attributes["rho"], atol=1e-9)


def test_threads_change_nothing(found):
    assert gains(*planted(), threads=3) == found


def test_unrelated_images_improve_nothing():
    text, visual, ratings = planted(60)
    rng = np.random.default_rng(5)
    values = text.vectors @ rng.normal(size=(12, 40)) + rng.normal(scale=5, size=(200, 40))
    many = replace(ratings, attributes=list(map(str, range(40))), values=values, domains=None)
    rows = gains(text, visual, many).values()
    assert {row["verdict"] for row in rows} == {"not shown"}
    assert all(row["exploratory"] for row in rows)


def test_images_that_only_betray_their_collection_are_no_gain():
    text, visual, ratings = planted()
    is_emoji = np.arange(200) % 2
    ratings.values[:, 2] += 3 * is_emoji
    visual.vectors[:, 1] += 6 * is_emoji[:150]
    assert gains(text, visual, ratings)["noise"]["verdict"] == "better"
    sources = np.array(["images", "openmoji"])[is_emoji[:150]]
    visual.meta["collections"] = dict(zip(visual.words, sources, strict=True))
    rows = gains(text, visual, ratings)
    assert (rows["noise"]["verdict"], rows["shown"]["verdict"]) == ("not shown", "better")
    assert rows["noise"]["shuffled"] > 0.5


def test_a_words_own_ratings_never_reach_its_prediction():
    text, visual, ratings = planted(40, 40)
    problem = shared_words(ratings, {"text": text}).problem("text", text)
    changed = problem.targets.copy()
    changed[7] += 50
    before, after = (
        predict(replace(problem, targets=targets), visual.vectors, (0, 0.5), RidgeSettings(), 1)
        for targets in (problem.targets, changed)
    )
    np.testing.assert_allclose(after[7], before[7], atol=1e-8)
    assert not np.allclose(after[8], before[8])


def test_one_weight_is_ridge_on_the_weighted_concatenation():
    text, visual, ratings = planted(30, 30)
    one_penalty = RidgeSettings(penalties=[0.5])
    left, right = text.vectors.astype(float), visual.vectors.astype(float)
    ours = predict(Problem(left, ratings.values, np.arange(30)), right, (0.3,), one_penalty, 1)
    joined = np.hstack([0.7**0.5 * left, 0.3**0.5 * right])
    slow = cross_val_predict(Ridge(0.5), joined, ratings.values, cv=LeaveOneOut())
    np.testing.assert_allclose(ours, slow, atol=1e-8)


def test_too_few_words_and_constant_attributes_are_undefined():
    text, visual, ratings = planted(30)
    (few,) = gains(text, Space(visual.words[:5], visual.vectors[:5]), ratings).values()
    assert (few["n_words"], few["verdict"]) == (5, "undefined")
    ratings.values[:, 2] = 1
    rows = gains(text, visual, ratings)
    assert rows["noise"]["verdict"] == rows["unknown"]["verdict"] == "undefined"
    assert rows[""]["difference"] == pytest.approx(rows["known"]["difference"])
