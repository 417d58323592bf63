import numpy as np
import pytest
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import normalize
from support.images import planted
from support.pretrained import build
from support.studies import word

from lexprobe.runtime.errors import UserError
from lexprobe.spaces.grounded.fusion import fuse
from lexprobe.spaces.grounded.joint_topics import joint_topics
from lexprobe.spaces.matrices import SparseVectors
from lexprobe.spaces.pretrained.seen import match_seen
from lexprobe.spaces.space import Space
from lexprobe.spaces.words.lookup import find_entry
from lexprobe.study.study import load_study
from lexprobe.study.vectors import FusionSettings, outside_grid


def settings(**changes):
    return FusionSettings(text="text", visual="visual", **changes)


@pytest.mark.parametrize("n_seen", [8, 150])
def test_a_fused_cosine_is_the_weighted_mean_of_the_two(n_seen):
    text, visual, _ = planted(n_seen)
    fused = fuse(text, visual, settings(weight=0.3, spread=False, visual_dim=5))
    assert fused.words == visual.words
    pictured = PCA(5).fit_transform(normalize(visual.vectors))
    expected = 0.7 * cosine_similarity(text.vectors[:n_seen]) + 0.3 * cosine_similarity(pictured)
    np.testing.assert_allclose(cosine_similarity(fused.vectors), expected, atol=1e-4)


def test_the_joint_svd_is_scikit_learns(monkeypatch):
    monkeypatch.setattr("lexprobe.spaces.grounded.fusion._ROWS_AT_ONCE", 64)
    text, visual, _ = planted()
    joined = fuse(text, visual, settings()).vectors.astype(float)
    expected = TruncatedSVD(6, algorithm="arpack", random_state=0).fit_transform(joined)
    reduced = fuse(text, visual, settings(method="svd", dim=6)).vectors
    np.testing.assert_allclose(np.abs(reduced), np.abs(expected), atol=1e-4)
    with pytest.raises(UserError, match="has only 24 dimensions"):
        fuse(text, visual, settings(method="svd"))


def test_vision_spreads_to_unseen_words_and_the_seen_keep_their_own():
    text, unrelated, _ = planted()
    truth = text.vectors @ np.random.default_rng(1).normal(size=(12, 6)).astype(np.float32)
    visual = Space(unrelated.words, truth[:150], unrelated.meta)
    spread = fuse(text, visual, settings(weight=1))
    assert spread.words == text.words
    assert spread.meta["seen"] == visual.meta["seen"]
    own = fuse(text, visual, settings(weight=1, spread=False))
    np.testing.assert_array_equal(spread.vectors[:150], own.vectors)
    found, true = (cosine_similarity(one[150:], one[:150]) for one in (spread.vectors, truth))
    assert np.corrcoef(found.ravel(), true.ravel())[0, 1] > 0.95
    assert spread.meta["spread_r2"] > 0.8
    assert fuse(text, unrelated, settings()).meta["spread_r2"] < 0.02


def test_labels_are_looked_up_by_the_texts_rules():
    lemmas = {"normalising": {"lemmas": "simplemma", "lowercase": True, "language": "en"}}
    text = Space(["ice-cream", "grape", "sky", "dog"], np.eye(4, dtype=np.float32), lemmas)
    labels = ["dog", "grape", "grapes", "ice_cream", "zebu"]
    vectors = np.arange(1, 6, dtype=np.float32)[:, None]
    seen = match_seen(text, Space(labels, vectors, {"seen": dict.fromkeys(labels, 2)}))
    assert (seen.rows.tolist(), seen.n_images) == ([0, 1, 3], [2, 4, 2])
    assert seen.vectors.ravel().tolist() == [4, 2.5, 1]
    with pytest.raises(UserError, match="Only 1 of the visual space's 2 words"):
        match_seen(text, Space(["dog", "hund"], vectors[:2]))


def test_joint_topics_hold_what_only_vision_tells_apart():
    # The text knows a word's number modulo 2, and the images know its half of the seen words.
    words, number = [word(n) for n in range(60)], np.arange(60)
    counts = 20 * np.eye(2, dtype=np.float32)[number % 2].repeat(5, axis=1)
    text = Space(words, SparseVectors.of(counts))
    visual = Space(words[:40], np.eye(2, dtype=np.float32)[number[:40] // 20].repeat(3, axis=1))
    joint, again, alone = (
        joint_topics(text, visual, settings(method="topics", dim=4, weight=weight), threads=threads)
        for weight, threads in [(0.5, 1), (0.5, 2), (0, 1)]
    )
    assert joint.vectors.tobytes() == again.vectors.tobytes()
    np.testing.assert_allclose(joint.vectors.sum(axis=1), 1, atol=1e-5)
    cosines = cosine_similarity(joint.vectors)
    assert cosines[0, 2] > cosines[0, 22] + 0.2
    assert cosines[50, 0] > cosines[50, 1] + 0.2  # an unseen word goes by its text
    assert cosine_similarity(alone.vectors)[0, 1] < 0.1
    with pytest.raises(UserError, match="needs a dense text space"):
        fuse(text, visual, settings())
    with pytest.raises(UserError, match="'text' has negative numbers"):
        joint_topics(planted()[0], visual, settings(method="topics"), threads=1)


def test_feature_norms_are_a_space_whose_senses_are_merged(tmp_path):
    rows = ["concept,feature,listed", "Bat_(animal),flies,20", "bat_(baseball),is_wood,10"]
    rows += ["null,flies,3", "ice cream,is_cold,9"]
    (path := tmp_path / "norms.csv").write_text("\n".join(rows))
    space = build(tmp_path / "out", [], norms={"path": path, "names_from": "feature"})
    assert space.meta["features"] == ["flies", "is_wood", "is_cold"]
    assert dict(zip(space.words, space.vectors.tolist(), strict=True)) == {
        "bat": [10, 5, 0],
        "ice_cream": [0, 0, 9],
        "null": [3, 0, 0],
    }
    assert find_entry("Ice cream", space) == "ice_cream"


def test_mcraes_norms_keep_their_rare_features_and_their_name(tmp_path, real_data):
    copy = real_data("mcrae/CONCS_FEATS_concstats_brm.txt")
    space = build(tmp_path / "norms", [], norms={"path": copy})
    assert (space.dim, space.meta["norms"]) == (2526, ["mcrae"])
    Space(space.words, space.vectors[:, :50] + 1).save(tmp_path / "text")
    parts = [tmp_path / "text", tmp_path / "norms"]
    for entry in [{"fuse": {"text": "a", "visual": "b"}}, {"combine": ["a", "b"]}]:
        assert build(tmp_path / "out", ["dog"], parts=parts, **entry).meta["norms"] == ["mcrae"]


VECTORS = {
    "text": {"path": "a.vec"},
    "seen": {"images": {"path": "photos"}},
    "wide": {"fuse": {"text": "text", "visual": "seen"}},
    "narrow": {"fuse": {"text": "text", "visual": "seen", "spread": False}},
    "both": {"combine": ["wide", "narrow"]},
}


def apart(vectors):
    return [name.split("/")[1] for name in outside_grid(load_study({"vectors": vectors}))]


def test_small_spaces_stay_out_of_the_grid_unless_they_are_all_that_it_has():
    assert apart(VECTORS) == ["seen", "narrow", "both"]
    asked = {"seen": {**VECTORS["seen"], "grid": True}, "wide": {**VECTORS["wide"], "grid": False}}
    assert apart(VECTORS | asked) == ["wide", "narrow", "both"]
    assert apart({"seen": VECTORS["seen"], "norms": {"norms": {"dataset": "mcrae"}}}) == []


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"images": {}}, "give `path`"),
        ({"images": {"path": "a", "encoder": "b", "step": 2}}, "'step' has no effect beside"),
        ({"images": {"path": "a", "size": 16}}, "'patch' is wider than the image"),
        ({"fuse": {"text": "txet", "visual": "seen"}}, "Did you mean 'pretrained/text'"),
        ({"fuse": {"text": "text", "visual": "wide"}}, "'wide' is no entry with `images`"),
        ({"fuse": {"text": "text", "visual": "seen", "dim": 5}}, "'dim' has no effect"),
        ({"norms": {"dataset": "binder"}}, "also the ratings 'binder'"),
    ],
)
def test_settings_that_cannot_work_are_refused(entry, message):
    with pytest.raises(UserError, match=message):
        load_study({"vectors": VECTORS | {"new": entry}})
