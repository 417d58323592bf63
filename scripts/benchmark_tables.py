"""Compare the spaces on the items that they share, as tidy tables."""

from lexprobe.tasks.benchmarks.tables import write_benchmark_tables
from lexprobe.workflow.script import run

if __name__ == "__main__":
    run(write_benchmark_tables)
