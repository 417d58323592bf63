"""Compare a text space with and without vision, on the words that have images."""

from lexprobe.tasks.grounding.compare import compare_entry
from lexprobe.workflow.script import run

if __name__ == "__main__":
    run(compare_entry)
