"""Draw every space's score on every benchmark, and on their subsets."""

from lexprobe.tasks.benchmarks.figures import draw_benchmarks
from lexprobe.workflow.script import run

if __name__ == "__main__":
    run(draw_benchmarks)
