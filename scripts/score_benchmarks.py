"""Score one space on each item of every benchmark."""

from lexprobe.tasks.benchmarks.score import score_space
from lexprobe.workflow.script import run

if __name__ == "__main__":
    run(score_space)
