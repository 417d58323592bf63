"""Verdicts on studies in which the truth of each claim is planted."""

import numpy as np
import pandas as pd
import pytest
from support.analyses import QUICK, analyse, rated, space_of

from lexprobe.data.norms.published import BINDER_DOMAINS
from lexprobe.study.analysis import Design
from lexprobe.study.learners import LinearSettings, MlpSettings, RidgeSettings
from lexprobe.tasks.ratings import claims

N_WORDS = 150
DOMAINS = ["Social", "Cognition", "Causal", "Emotion", "Vision", "Motor"] * 2
SETTINGS = QUICK.model_copy(update={"permutations": 0})
# Names mislead on purpose: only the design says what they stand for.
DESIGN = Design(
    model_kinds={"glove": "sgns", "sgns": "count"},
    learner_kinds={"a": "mlp", "b": "linear"},
    corpus_sources={"wiki": "coca", "coca": "mediawiki"},
)


def verdicts(folder, values, vectors, settings=SETTINGS, categories=None, **keys):
    if categories is None:
        categories = np.arange(N_WORDS) % 10
    names = ["human" if code == 0 else f"c{code}" for code in categories]
    ratings = rated(values, domains=DOMAINS, categories=names, clusters=names, dataset="binder")
    spaces = {name: space_of(ratings.words, matrix) for name, matrix in vectors.items()}
    table = analyse(folder, ratings, spaces, settings, **{"design": DESIGN, **keys})
    return table["claims"].set_index(["claim", "test"]), table["scores"]


def test_the_claims_name_binders_domains():
    assert {*claims.ABSTRACT, *claims.GROUNDED, "Emotion", "Drive"} == set(BINDER_DOMAINS)


def test_planted_effects_get_their_verdicts(tmp_path):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(N_WORDS, 12))
    values = x + np.tile([0.1, 0.3, 0.6, 1.5, 3, 9], 2) * rng.normal(size=x.shape)
    blur = {"wiki/glove": 0.5, "wiki/sgns": 0.9, "coca/glove": 0, "coca/sgns": 0.5}
    vectors = {name: x + by * rng.normal(size=x.shape) for name, by in blur.items()}
    learners = {"a": RidgeSettings(), "b": RidgeSettings()}
    found, scores = verdicts(tmp_path, values, vectors, learners=learners)
    paper = found.xs("paper", level="test")
    assert list(paper.index) == list(claims.STATEMENTS)
    by_model = scores.groupby("model")["rho"].mean()
    assert paper.loc["sgns_best", "effect"] == pytest.approx(by_model["glove"] - by_model["sgns"])
    expected = {
        "sgns_best": "holds",
        "coca_beats_wikipedia": "fails",
        "mlp_beats_linear": "undecided",
        "abstract_domains_lead": "holds",
        "emotion_trails": "holds",
        "profile_stable": "holds",
    }
    assert paper["verdict"][list(expected)].to_dict() == expected
    assert paper.loc["abstract_domains_lead", "survives"] == "yes"
    by_corpus = scores.pivot(index=["model", "learner"], columns="corpus", values="rho")
    gaps = by_corpus["wiki"] - by_corpus["coca"]
    spread = f"4 pairs range from {gaps.min():.3f} to {gaps.max():.3f}"
    assert spread in paper.loc["coca_beats_wikipedia", "note"]
    best = scores.loc[scores["rho"].idxmax()]
    gain = found.loc[("predictions_cluster_better", "best_cell"), "effect"]
    assert gain == pytest.approx(best["text_entropy"] - best["entropy"], abs=1e-6)
    assert found.loc[("mlp_beats_linear", "ridge"), "effect"] == pytest.approx(0, abs=1e-6)


def test_a_lead_that_only_categories_carry_does_not_survive(tmp_path):
    rng = np.random.default_rng(0)
    categories = np.arange(N_WORDS) % 10
    centres, own = 3 * rng.normal(size=(10, 12))[categories], rng.normal(size=(N_WORDS, 4))
    abstract = np.isin(DOMAINS, claims.ABSTRACT)
    values = np.where(abstract, centres, np.tile(own, 3)) + rng.normal(size=centres.shape)
    found, _ = verdicts(tmp_path, values, {"wiki/glove": np.hstack([centres, 3 * own])})
    lead = found.loc["abstract_domains_lead"]
    assert lead.loc["paper", ["verdict", "survives"]].tolist() == ["holds", "no"]
    assert lead.loc[["within_category", "beyond_category_mean"], "verdict"].eq("fails").all()


def test_human_words_and_clusters_that_the_map_cleans_up(tmp_path):
    rng = np.random.default_rng(0)
    categories = np.arange(N_WORDS) % 10
    centres = rng.normal(size=(10, 12))[categories]
    values = centres + np.where(categories == 0, 0.1, 1)[:, None] * rng.normal(size=centres.shape)
    vectors = np.hstack([centres, 5 * rng.normal(size=(N_WORDS, 3))])
    found, _ = verdicts(tmp_path, values, {"wiki/glove": vectors})
    assert found.loc["human_categories_lead", "verdict"].tolist() == ["holds"] * 2
    assert found.loc["predictions_cluster_better", "verdict"].tolist() == ["holds"] * 3


def test_lumping_alone_wins_on_entropy_but_not_beyond_chance(tmp_path):
    """The gold clusters are random, so the only difference is in the sizes of those found."""
    rng = np.random.default_rng(0)
    # A few words with extreme ratings take most of the clusters, and the others are lumped.
    lengths = np.where(np.arange(N_WORDS) < 15, 30, 1)[:, None]
    values = vectors = lengths * rng.normal(size=(N_WORDS, 12))
    found, scores = verdicts(
        tmp_path, values, {"wiki/glove": vectors}, categories=rng.permutation(N_WORDS) % 10
    )
    tests, score = found.loc["predictions_cluster_better"], scores.iloc[0]
    lumping = score["text_chance_entropy"] - score["chance_entropy"]
    assert tests.loc["paper", "low"] > 0
    assert set(tests["verdict"]) == {"undecided"}
    effects = tests["effect"]
    assert effects["paper"] - effects["beyond_cluster_sizes"] == pytest.approx(lumping)


def test_random_vectors_get_a_verdict_no_more_often_than_its_level(tmp_path):
    """As in Binder's ratings, human words are typical and categories tell most about Social."""
    rng = np.random.default_rng(0)
    categories = np.arange(N_WORDS) % 10
    spreads = np.where(np.isin(DOMAINS, claims.ABSTRACT), 2, 0.3)
    learners = {"a": MlpSettings(hidden=20), "b": LinearSettings()}
    runs = []
    for seed in range(20):
        centres = spreads * rng.exponential(size=(10, 12))
        centres[0] = centres.mean(axis=0)
        own = np.where(categories == 0, 0.2, 1)[:, None] * rng.exponential(size=(N_WORDS, 12))
        values = np.linspace(0, 3, 12) + centres[categories] + own
        vectors = {
            name: rng.normal(size=(N_WORDS, 60))
            for name in ("wiki/glove", "coca/glove", "wiki/sgns")
        }
        runs.append(verdicts(tmp_path / str(seed), values, vectors, learners=learners)[0])
    found = pd.concat(runs)
    assert (found.xs("paper", level="test").loc["human_categories_lead", "low"] > 0).all()
    for wrong in ("holds", "fails"):
        given = found["verdict"] == wrong
        assert given.mean() < 0.05
        assert given.groupby(["claim", "test"]).sum().max() <= 3  # of 20, where 0.5 are expected


def test_a_perceptron_that_finds_what_no_line_can_beats_the_linear_map(tmp_path):
    x = np.random.default_rng(0).normal(size=(N_WORDS, 2))
    learners = {"a": MlpSettings(hidden=20, epochs=100, learning_rate=0.2), "b": LinearSettings()}
    found, _ = verdicts(tmp_path, np.tile(x**2, 6), {"wiki/glove": x}, learners=learners)
    assert found.loc["mlp_beats_linear", "verdict"].tolist() == ["holds"] * 2


def test_what_a_study_lacks_is_untested(tmp_path):
    x = np.random.default_rng(0).normal(size=(N_WORDS, 12))
    without = SETTINGS.model_copy(update={"controls": False})
    found, _ = verdicts(tmp_path, x, {"wiki/glove": x, "wiki/glove~seed=2": x}, without)
    for claim in ("sgns_best", "coca_beats_wikipedia", "mlp_beats_linear", "profile_stable"):
        assert set(found.loc[claim, "verdict"]) == {"untested"}
    assert found.loc[("emotion_trails", "within_category"), "note"] == "Needs the controls."
    assert found[found["verdict"] == "untested"]["effect"].isna().all()


def test_models_that_are_not_the_papers_are_left_out(tmp_path):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(N_WORDS, 12))
    blur = {"wiki/glove": 0.5, "wiki/sgns": 0.9, "wiki/raw": 0}
    vectors = {name: x + by * rng.normal(size=x.shape) for name, by in blur.items()}
    design = Design(model_kinds={**DESIGN.model_kinds, "raw": "count"}, other_models=("raw",))
    found, scores = verdicts(tmp_path / "all", x, vectors, design=design)
    del vectors["wiki/raw"]
    assert found.equals(verdicts(tmp_path / "two", x, vectors)[0])
    assert "raw" in set(scores["model"])
    found, _ = verdicts(tmp_path / "none", x, {"wiki/raw": x}, design=design)
    assert list(found["verdict"]) == ["untested"] * len(claims.STATEMENTS)
