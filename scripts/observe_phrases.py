"""Count the phrases of a parsed corpus, and place them in one of its spaces."""

from pathlib import Path

from lexprobe.compose.phrases.observe import observe_phrases
from lexprobe.compose.phrases.observed import save_observed
from lexprobe.corpus.store import TokenStore
from lexprobe.spaces.space import Space
from lexprobe.study.composition import FittedSettings
from lexprobe.workflow.script import run


def main(
    store: Path, space: Path, counts: list[Path], settings: FittedSettings, out: Path, threads: int
) -> None:
    tokens, vectors = TokenStore.open(store), Space.load(space)
    observed = observe_phrases(tokens, vectors, settings, counts=counts, threads=threads)
    save_observed(out, observed, vectors)


if __name__ == "__main__":
    run(main)
