"""Work out which swept settings matter for each benchmark and set of ratings, and which win."""

from lexprobe.tasks.sweeps.tables import analyse_sweeps
from lexprobe.workflow.script import run

if __name__ == "__main__":
    run(analyse_sweeps)
