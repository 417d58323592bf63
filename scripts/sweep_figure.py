"""Draw how much of each score's variance the settings of one sweep explain."""

from lexprobe.tasks.sweeps.figure import draw_variance
from lexprobe.workflow.script import run

if __name__ == "__main__":
    run(draw_variance)
