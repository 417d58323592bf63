"""Train a recursive autoencoder on one space and the sentences of its parsed corpus."""

from lexprobe.compose.sentences.training import train_on_corpus
from lexprobe.workflow.script import run

if __name__ == "__main__":
    run(train_on_corpus)
