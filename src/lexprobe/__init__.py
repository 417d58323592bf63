"""What do word vectors know? Train vectors and map them onto human ratings."""

import os
import sys

__version__ = "0.1.0"

if sys.platform == "win32":  # which lacks the file locks that every command takes
    print("Error: lexprobe needs Linux or macOS. On Windows, install it in WSL.", file=sys.stderr)
    raise SystemExit(2)

if sys.platform == "darwin":
    # threadpoolctl cannot reach Apple's Accelerate, which reads this once, before its first work.
    # Snakemake sets it to a job's number of threads, so a value that is there does not stay.
    os.environ["VECLIB_MAXIMUM_THREADS"] = "1"
