"""Fit a study's models of composition in one space, and score them on the phrases' tasks."""

from pathlib import Path

from lexprobe.compose.phrases.observed import load_observed
from lexprobe.runtime.files import write_json
from lexprobe.spaces.space import Space
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.study.composition import PhraseModel
from lexprobe.tasks.benchmarks.items import Items
from lexprobe.tasks.benchmarks.outcomes import save_outcomes
from lexprobe.tasks.phrases.composed import score_composed
from lexprobe.workflow.script import run

Settings = tuple[str, dict[str, BenchmarkSettings], dict[str, PhraseModel]]


def main(
    space: Path, phrases: list[Path], items: list[Path], settings: Settings, out: Path, fits: Path
) -> None:
    name, benchmarks, models = settings
    names = dict(zip(("corpus", "model"), name.split("/"), strict=True))
    vectors = Space.load(space)
    observed = load_observed(phrases[0], vectors) if phrases else None
    outcomes, records = {}, []
    for file, (benchmark, own) in zip(items, benchmarks.items(), strict=True):
        outcomes[benchmark], found = score_composed(
            Items.load(file), vectors, own, models, observed
        )
        records += [{**names, "benchmark": benchmark, **record} for record in found]
    write_json(fits, records)
    save_outcomes(out, name, outcomes)


if __name__ == "__main__":
    run(main)
