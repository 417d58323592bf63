import itertools
import re
from typing import get_args

import pytest
from pydantic import ValidationError

from lexprobe.api.settings import Section, changes_in, settle
from lexprobe.study.contexts import CONTENT_RELATIONS, ContextKind
from lexprobe.study.models import CountSettings, GloveSettings
from lexprobe.study.study import Study


def test_labels_are_safe_and_differ_when_the_contexts_do():
    sweep = {
        "context": get_args(ContextKind),
        "window": [1, 11],
        "side": ["both", "left", "right"],
        "window_weight": ["flat", "linear"],
        "relations": [CONTENT_RELATIONS, ["nsubj:pass", "obj"]],
        "min_context_count": [1, 5],
        "document": ["document", "paragraph"],
    }
    contexts = {
        CountSettings.model_construct(**dict(zip(sweep, values, strict=True))).contexts()
        for values in itertools.product(*sweep.values())
    }
    labels = {one.label for one in contexts}
    assert len(labels) == len(contexts) == 3 * 12 + 2 + 4 + 2
    assert all(re.fullmatch(r"[a-z0-9-]{1,40}", label) for label in labels)


def test_glove_and_a_count_model_share_a_symmetric_window():
    contexts = CountSettings(window=5).contexts()
    assert contexts == GloveSettings(window=5, window_weight="flat").contexts()
    assert (contexts.label, contexts.symmetric) == ("window-5-flat", True)


def test_a_sweep_repeats_nothing_for_keys_without_effect():
    sweep = {"context": ["window", "linked"], "window": [2, 5]}
    sweep |= {"weighting": ["ppmi", "llr"], "shift": [1, 5]}
    variants = CountSettings(sweep=sweep).variants()
    assert len(variants) == 16
    assert len({one.model_dump_json() for one in variants.values()}) == 3 * 3


@pytest.mark.parametrize("written", ["obj, nsubj", "nsubj obj", ["obj", "NSUBJ", "obj"]])
def test_relations_may_be_written_in_any_order(written):
    assert CountSettings(context="linked", relations=written).relations == ("nsubj", "obj")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"context": "linked", "window": 2}, "'window' has no effect with context: linked"),
        ({"document": "line"}, "'document' has no effect with context: window"),
        ({"context": "filtered", "min_context_count": 2}, "'min_context_count' has no effect"),
        ({"weighting": "llr", "smoothing": 1}, "'smoothing' has no effect with weighting: llr"),
        ({"context": "linked", "relations": ["dobj"]}, "'dobj' is not.*Did you mean 'obj'"),
        ({"context": "linked", "relations": ""}, "at least 1 item"),
    ],
)
def test_settings_that_are_refused(settings, message):
    with pytest.raises(ValidationError, match=message):
        CountSettings(**settings)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"sweep": {"weighting": ["ppmi", "pmi", "lmi"]}}, [0.75, 1, 1]),
        ({"smoothing": 0.75, "sweep": {"weighting": ["ppmi", "lmi"]}}, [0.75, 0.75]),
        ({"smoothing": 1, "sweep": {"weighting": ["ppmi", "lmi"]}}, [1, 1]),
        ({"weighting": "lmi", "sweep": {"window": [2, 5]}}, [1, 1]),
        ({"weighting": "lmi", "sweep": {"smoothing": [0.75, 1]}}, [0.75, 1]),
        ({"weighting": "lmi", "smoothing": 0.75}, [0.75]),
        ({"weighting": "llr", "smoothing": 0.75}, [0.75]),  # as stored spaces have it
    ],
    ids=str,
)
def test_each_weighting_has_its_own_smoothing_also_in_a_resolved_study(settings, expected):
    study = Study(corpora={"text": {"path": "a.txt"}}, models={"m": {"kind": "count", **settings}})
    for one in (study, Study.model_validate_json(study.model_dump_json())):
        variants = one.model_variants().values()
        assert [variant.model_dump()["smoothing"] for variant in variants] == expected


def test_a_weighting_from_the_command_line_brings_its_smoothing():
    def model(*typed):
        return settle(changes_in({"--set": typed}), model=Section(CountSettings))[0]

    assert model("weighting=lmi").smoothing == 1
    assert model("smoothing=0.75", "weighting=lmi").smoothing == 0.75
