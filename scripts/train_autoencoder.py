"""Train a recursive autoencoder on one space and the sentences of its parsed corpus."""

from pathlib import Path

from lexprobe.compose.sentences.training import corpus_trees, train_autoencoder, with_vectors
from lexprobe.corpus.store import TokenStore
from lexprobe.runtime.progress import log
from lexprobe.spaces.space import Space
from lexprobe.study.autoencoder import AutoencoderSettings
from lexprobe.workflow.script import run


def main(space: Path, store: Path, settings: AutoencoderSettings, out: Path, threads: int) -> None:
    opened = Space.load(space)
    trees = corpus_trees(TokenStore.open(store), opened, settings)
    model, losses = train_autoencoder(
        *with_vectors(trees, opened, settings), settings, threads=threads
    )
    by_epoch = ", ".join(f"{loss:.3f}" for loss in losses) or "none"
    log.info("Autoencoder on %d sentences; unfolding error by epoch: %s", len(trees), by_epoch)
    model.save(out)


if __name__ == "__main__":
    run(main)
