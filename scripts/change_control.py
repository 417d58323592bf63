"""Train the model on one side of a random split of two corpora, or on both together."""

from lexprobe.tasks.change.splits import train_if_dealt
from lexprobe.workflow.script import run

if __name__ == "__main__":
    run(train_if_dealt)
