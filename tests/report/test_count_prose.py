import re
from typing import get_args

from lexprobe.report.prose.counts import REFERENCES, describe_counts, describe_smoothings
from lexprobe.study.contexts import ContextKind
from lexprobe.study.models import CountSettings, WeightingKind


def test_models_that_differ_are_worded_differently_and_cite_what_is_listed():
    sweep = {"context": get_args(ContextKind), "weighting": get_args(WeightingKind)}
    sweep |= {"side": ["both", "left"], "window_weight": ["flat", "linear"], "shift": [1, 5]}
    models = {one.model_dump_json(): one for one in CountSettings(sweep=sweep).variants().values()}
    texts = {*map(describe_counts, models.values())}
    assert len(texts) == len(models)
    assert set(re.findall(r"[A-Z][\w &]+\.?, \d{4}", ". ".join(texts))) == set(REFERENCES)


def test_the_wording_of_a_narrow_content_window():
    assert describe_counts(CountSettings(context="content", window=2)) == (
        "positive pointwise mutual information (Bullinaria & Levy, 2007; context frequencies "
        "raised to 0.75, as in Levy et al., 2015) of unweighted counts in a window of 2 content "
        "words on each side"
    )


def test_smoothing_is_named_where_it_was_used():
    assert "raised" not in describe_counts(CountSettings(weighting="lmi"))
    assert "raised to 0.75" in describe_counts(CountSettings(weighting="lmi", smoothing=0.75))
    variants = CountSettings(sweep={"weighting": ["log", "ppmi", "lmi"]}).variants().values()
    assert describe_smoothings(variants).endswith("raised to 0.75 for ppmi and 1 for lmi.")
