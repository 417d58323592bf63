"""How a study's results were made."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from lexprobe.study.settings import Settings
from lexprobe.study.study import Study
from lexprobe.workflow.receipts import Platform


class Facts(NamedTuple):
    """What is known before any job runs."""

    study: Study
    missing: dict[str, str]
    checksums: dict[str, str]
    snakemake: str


def describe_run(facts: Facts, platforms: list[Platform]) -> dict[str, Any]:
    """The content of run.json.

    CPU types and versions come from the jobs' own receipts, since jobs may have run on other nodes,
    in conda environments, or before an upgrade. Where jobs differ, every value is given.
    """
    found: dict[str, set[str]] = {"snakemake": {facts.snakemake}}
    for platform in platforms:
        for name, value in platform.items():
            found.setdefault(name, set()).add(value)
    versions = {name: "; ".join(sorted(found[name])) for name in sorted(found)}
    return {
        "cpu": versions.pop("cpu", ""),
        "versions": versions,
        "seeds": _seeds(facts.study),
        "inputs": facts.checksums,
        "missing": facts.missing,
    }


def _seeds(study: Study) -> dict[str, int]:
    sections: dict[str, Mapping[str, Settings]] = {
        "models": study.model_variants(),
        "vectors": study.vectors,
        "learners": study.learners,
        "ratings": study.ratings,
    }
    entries = {f"{key}.{name}": s for key, part in sections.items() for name, s in part.items()}
    return {
        f"{name}.{setting}": value
        for name, settings in {**entries, "analysis": study.analysis}.items()
        for setting, value in settings
        if setting.endswith("seed")
    }
