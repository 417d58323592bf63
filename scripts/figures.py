"""Draw the paper's four figures for one set of ratings."""

from lexprobe.tasks.ratings.report.figures import draw_figures
from lexprobe.workflow.script import run

if __name__ == "__main__":
    run(draw_figures)
