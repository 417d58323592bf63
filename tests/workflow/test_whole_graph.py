"""A study that has a job of every rule: its SLURM groups, and its graph in the docs."""

import re
from itertools import pairwise, product

import pytest
import yaml
from support.images import coloured_files, write_files
from support.studies import REPOSITORY, snakemake, write_study

PROFILE = REPOSITORY / "profiles" / "slurm"


@pytest.fixture
def folder(tmp_path):
    write_study(
        tmp_path,
        corpora={name: {"path": "b.txt", "annotate": "en_core_web_sm"} for name in "ab"},
        models={
            "svd": {"kind": "count"},
            "glove": {"kind": "glove"},
            "swept": {"kind": "count", "sweep": {"exponent": [0, 1]}},
        },
        vectors={
            "photos": {"images": {"path": "photos"}},
            "fused": {"fuse": {"text": "a/svd", "visual": "photos"}},
        },
        benchmarks={
            "pairs": {"path": "ratings.csv", "kind": "similarity"},
            "sentences": {"path": "ratings.csv", "kind": "paraphrase"},
            "held_out": {"corpus": "a", "kind": "held_out"},
        },
        composition={"function": {"kind": "lexical_function"}, "rae": {"kind": "autoencoder"}},
        change={"eras": {"corpora": ["a", "b"], "model": "svd"}},
        predict={"p": {}},
        grounding={"vision": {"text": "a/svd", "visual": "photos"}},
    )
    write_files(tmp_path / "photos", coloured_files())
    return tmp_path


def test_every_group_is_planned_and_none_waits_for_itself(folder):
    # Snakemake refuses to plan a group that depends on itself.
    plan = snakemake(folder, f"--profile={PROFILE}", "--dry-run")
    groups = yaml.safe_load((PROFILE / "config.yaml").read_text())["groups"]
    assert set(re.findall(r"Group job (\w+)", plan)) == set(groups.values())
    assert set(groups) <= set(re.findall(r"^(\w+) +\d+$", plan, re.MULTILINE))


def reachable(links):
    while further := {(a, d) for a, b in links for c, d in links if b == c} - links:
        links = links | further
    return links


def test_the_docs_draw_every_rule_and_only_true_arrows(folder):
    graph = snakemake(folder, "--rulegraph", "mermaid-js")
    names = dict(re.findall(r"(id\d+)\[(\w+)\]", graph))
    real = reachable({(names[a], names[b]) for a, b in re.findall(r"(id\d+) --> (id\d+)", graph)})
    page = (REPOSITORY / "docs/workflow.md").read_text().replace("([a space])", "")
    drawn = {
        arrow
        for line in re.findall(r"^ +(.+ --> .+)$", page, re.M)
        for sides in pairwise(side.split(" & ") for side in line.split(" --> "))
        for arrow in product(*sides)
    }
    assert {name for arrow in drawn for name in arrow} - {"space"} == set(names.values()) - {"all"}
    makers = {first for first, second in drawn if second == "space"}
    real |= {("space", second) for first, second in real if first in makers}
    assert {arrow for arrow in drawn if arrow[1] != "space"} <= real
