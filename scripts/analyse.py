"""Score each learner's predictions from one space, and run the space's controls."""

from lexprobe.tasks.ratings.analyse import analyse_space
from lexprobe.workflow.script import run

if __name__ == "__main__":
    run(analyse_space)
