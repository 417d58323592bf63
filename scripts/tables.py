"""Collect the findings for all ratings and spaces as tidy tables, and each space's alignment."""

from lexprobe.tasks.ratings.tables import write_tables
from lexprobe.workflow.script import run

if __name__ == "__main__":
    run(write_tables)
