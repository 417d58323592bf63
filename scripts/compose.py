"""Fit a study's models of composition in one space, and score them on the phrases' tasks."""

from lexprobe.tasks.phrases.composed import score_methods
from lexprobe.workflow.script import run

if __name__ == "__main__":
    run(score_methods)
