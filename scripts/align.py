"""Find the rated words that every space has."""

from lexprobe.tasks.ratings.stand_in import align_study
from lexprobe.workflow.script import run

if __name__ == "__main__":
    run(align_study)
