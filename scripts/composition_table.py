"""Table what each model of composition was fitted to, and what was skipped."""

from lexprobe.tasks.phrases.composed import write_fits
from lexprobe.workflow.script import run

if __name__ == "__main__":
    run(write_fits)
