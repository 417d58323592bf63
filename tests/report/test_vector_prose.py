import re

import pytest

from lexprobe.report.prose.vectors import REFERENCES, describe_vectors
from lexprobe.study.vectors import VectorsSettings

PARTS = {"text": "wiki/ppmi", "visual": "photos"}
CASES = {
    "sift": (
        {"images": {"path": "photos", "dataset": "tuxpaint", "patch": 16, "pyramid": 2}},
        [
            "all images of each word in tuxpaint and photos, scaled to 128 pixels",
            "500 visual words",
            "16-pixel patches, one every 8 pixels",
            "pyramid of 3 levels",
            "125 RGB colours, with a weight of 0.5",
        ],
        [],
    ),
    "no pyramid or colour": (
        {"images": {"path": "photos", "pyramid": 0, "colour_weight": 0, "per_word": 1}},
        ["up to 1 image of each word", "SIFT"],
        ["pyramid", "RGB"],
    ),
    "colour alone": (
        {"images": {"path": "photos", "visual_words": 0, "colour_bins": 10, "size": 32}},
        ["scaled to 32 pixels", "histogram of 1,000 RGB colours"],
        ["SIFT", "weight"],
    ),
    "image encoder": (
        {"images": {"path": "photos", "encoder": "org/vit", "revision": "v2", "size": 112}},
        ["org/vit (revision v2) at 112 pixels"],
        ["histogram"],
    ),
    "own norms": ({"norms": {"path": "norms.csv"}}, ["norms norms.csv"], []),
    "catalogued norms": ({"norms": {"dataset": "mcrae"}}, ["feature norms mcrae"], []),
    "concatenated": (
        {"fuse": PARTS | {"weight": 0.3, "visual_dim": 40}},
        ["wiki/ppmi beside up to 40 principal components of photos", "weight of 0.3", "by ridge"],
        ["SVD", "left out"],
    ),
    "joint SVD": (
        {"fuse": PARTS | {"method": "svd", "dim": 70, "spread": False}},
        ["by SVD to 70 dimensions", "were left out"],
        ["ridge"],
    ),
    "topics": (
        {"fuse": PARTS | {"method": "topics", "dim": 30, "weight": 0.2}},
        ["30 topics", "as a share of 0.2, its features in photos", "had only their contexts"],
        ["ridge", "principal"],
    ),
    "spacy": ({"spacy": "en_core_web_lg"}, ["spaCy pipeline en_core_web_lg"], []),
    "text encoder": (
        {"encoder": "org/bert", "corpus": "wiki", "sentences": 7, "pooling": "text"},
        ["the last layer of org/bert", "all tokens in up to 7 sentences of wiki"],
        ["{word}"],
    ),
}


@pytest.mark.parametrize(("settings", "said", "unsaid"), CASES.values(), ids=CASES)
def test_a_space_is_described_by_the_settings_that_apply(settings, said, unsaid):
    text = describe_vectors(VectorsSettings(**settings))
    assert [part for part in said if part not in text] == []
    assert [part for part in unsaid if part in text] == []


def test_all_references_are_cited_and_no_others():
    text = " ".join(describe_vectors(VectorsSettings(**case[0])) for case in CASES.values())
    assert set(re.findall(r"[A-Z]\w+(?: & \w+| et al\.)?, \d{4}", text)) == set(REFERENCES)
