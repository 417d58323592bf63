import pandas as pd

from lexprobe.tasks.phrases.chapter import _finding, beside_baselines

CELL = {"benchmark": "sick", "corpus": "wiki", "model": "svd", "metric": "pearson"}
SCORES = {"additive": 0.5, "tree": 0.6, "additive+features": 0.8, "tree+features": 0.7}


def gap(better, worse):
    other = {"other_corpus": "wiki", "other_model": "svd", "other_method": worse}
    return CELL | other | {"method": better, "difference": 0.1, "low": 0.05, "high": 0.12}


def test_a_model_is_set_against_addition_with_the_same_features():
    common = CELL | {"kind": "relatedness", "low": 0.4, "high": 0.9, "n_used": 9, "n_total": 10}
    scores = pd.DataFrame(common | {"method": name, "score": s} for name, s in SCORES.items())
    gaps = pd.DataFrame([gap("tree", "additive"), gap("additive+features", "tree+features")])
    alone, extended = _finding(beside_baselines(scores, gaps)).split("When every model")
    assert "addition scores 0.500" in alone
    assert "Ahead of it: tree (0.100 [0.050, 0.120])." in alone
    assert "addition scores 0.800" in extended
    assert "Behind: tree+features (−0.100 [−0.120, −0.050])." in extended
