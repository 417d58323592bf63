"""Score one entry of `composition`, in one space, on benchmarks of sentences."""

from lexprobe.tasks.sentences.methods import score_method
from lexprobe.workflow.script import run

if __name__ == "__main__":
    run(score_method)
