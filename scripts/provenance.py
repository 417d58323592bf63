"""Record a study's settings, its inputs' checksums, and what its jobs ran on."""

from lexprobe.workflow.provenance import write_provenance
from lexprobe.workflow.script import run

if __name__ == "__main__":
    run(write_provenance)
