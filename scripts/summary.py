"""Write the paper's Table 3 for one set of ratings."""

from lexprobe.tasks.ratings.report.summary import write_summary
from lexprobe.workflow.script import run

if __name__ == "__main__":
    run(write_summary)
