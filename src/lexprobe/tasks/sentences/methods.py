"""One entry of a study's `composition`, in one space, on its benchmarks of sentences."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from lexprobe.compose.sentences.autoencoder import Autoencoder
from lexprobe.spaces.space import Space
from lexprobe.study.autoencoder import AutoencoderSettings
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.tasks.benchmarks.items import Items
from lexprobe.tasks.benchmarks.kind import Trial
from lexprobe.tasks.benchmarks.outcomes import save_outcomes
from lexprobe.tasks.sentences.autoencoder import score_autoencoder
from lexprobe.tasks.sentences.mixtures import Mixture, score_mixture
from lexprobe.tasks.sentences.pairs import Pairs


def score_method(
    space: Path,
    items: Mapping[str, Path],
    parses: Sequence[Path],
    autoencoder: Path | None,
    name: str,
    method: str,
    composer: Mixture | AutoencoderSettings,
    benchmarks: Mapping[str, BenchmarkSettings],
    out: Path,
    threads: int,
) -> None:
    """Save the outcomes of the entry `method`, in the space `name`, on each benchmark."""
    opened = Space.load(space)
    parsed = {text: own for file in parses for text, own in json.loads(file.read_bytes()).items()}
    trained = Autoencoder.load(autoencoder) if autoencoder else None
    outcomes = {}
    for benchmark, own in benchmarks.items():
        pairs = Pairs(Trial(Items.load(items[benchmark]), opened, own, threads))
        outcomes[benchmark] = (
            score_autoencoder(pairs, method, composer, parsed, trained)
            if isinstance(composer, AutoencoderSettings)
            else score_mixture(pairs, method, composer)
        )
    save_outcomes(out, name, outcomes)
