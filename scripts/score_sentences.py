"""Score one entry of `composition`, in one space, on benchmarks of sentences."""

import json
from pathlib import Path

from lexprobe.compose.sentences.autoencoder import Autoencoder
from lexprobe.spaces.space import Space
from lexprobe.spaces.words.lookup import top_words
from lexprobe.study.autoencoder import AutoencoderSettings
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.tasks.benchmarks.items import Items
from lexprobe.tasks.benchmarks.outcomes import save_outcomes
from lexprobe.tasks.sentences.autoencoder import score_autoencoder
from lexprobe.tasks.sentences.mixtures import Mixture, score_mixture
from lexprobe.tasks.sentences.pairs import Pairs
from lexprobe.workflow.script import run


def main(
    space: Path,
    items: list[Path],
    parses: list[Path],
    autoencoder: list[Path],
    settings: tuple[str, str, Mixture | AutoencoderSettings, dict[str, BenchmarkSettings]],
    out: Path,
    threads: int,
) -> None:
    """`settings` are the names of the space and the entry, the entry, and those of `items`."""
    space_name, name, composer, benchmarks = settings
    opened = Space.load(space)
    parsed = {text: own for file in parses for text, own in json.loads(file.read_bytes()).items()}
    trained = Autoencoder.load(autoencoder[0]) if autoencoder else None
    outcomes = {}
    for file, (benchmark, own) in zip(items, benchmarks.items(), strict=True):
        pairs = Pairs(Items.load(file), top_words(opened, own.restrict_vocab), own)
        outcomes[benchmark] = (
            score_autoencoder(pairs, name, composer, parsed, trained, threads=threads)
            if isinstance(composer, AutoencoderSettings)
            else score_mixture(pairs, name, composer)
        )
    save_outcomes(out, space_name, outcomes)


if __name__ == "__main__":
    run(main)
