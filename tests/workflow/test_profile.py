"""The SLURM profile's groups, on a study that has a job of every grouped rule."""

import re

import yaml
from support.images import coloured_files, write_files
from support.studies import REPOSITORY, snakemake, write_study

PROFILE = REPOSITORY / "profiles" / "slurm"


def test_every_group_is_planned_and_none_waits_for_itself(tmp_path):
    write_study(
        tmp_path,
        corpora={name: {"path": "b.txt", "annotate": "en_core_web_sm"} for name in "ab"},
        models={
            "svd": {"kind": "count"},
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
        grounding={"vision": {"text": "a/svd", "visual": "photos"}},
    )
    write_files(tmp_path / "photos", coloured_files())
    # Snakemake refuses to plan a group that depends on itself.
    plan = snakemake(tmp_path, f"--profile={PROFILE}", "--dry-run")
    groups = yaml.safe_load((PROFILE / "config.yaml").read_text())["groups"]
    assert set(re.findall(r"Group job (\w+)", plan)) == set(groups.values())
    assert set(groups) <= set(re.findall(r"^(\w+) +\d+$", plan, re.MULTILINE))
