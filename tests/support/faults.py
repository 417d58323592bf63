"""A full disk, and blows that strike a job at a chosen moment."""

import resource
from contextlib import contextmanager

# As sitecustomize.py, this runs at the start of every Python process. It notes each job in a
# ledger, and strikes once in each rule. $BLOW is `limit BYTES`, for a full disk, or the number of a
# signal, which the whole run gets just after the job has put its first file in place.
STRIKER = """
import os, resource, sys, time
from pathlib import Path

if "--log" in sys.argv:
    job = sys.argv[sys.argv.index("--log") + 1].partition("/logs/")[2].removesuffix(".log")
    notes, blow = Path(__file__).parent, os.environ["BLOW"]
    struck = notes / f"struck-{job.partition('/')[0]}"
    with (notes / "ledger").open("a") as ledger:
        print(job, file=ledger)

    def replace(source, target, replace=os.replace):
        replace(source, target)
        if "/results/" in os.path.abspath(target) and ".partial-" not in str(target):
            if not struck.exists():
                struck.write_text(job)
                os.killpg(0, int(blow))
                time.sleep(60)

    if blow.isdigit():
        os.replace = replace
    elif not struck.exists():
        struck.write_text(job)
        resource.setrlimit(resource.RLIMIT_FSIZE, (int(blow.split()[1]), -1))
"""


@contextmanager
def file_size_limit(n_bytes):
    """In this process no file can grow beyond `n_bytes`, as on a full disk."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (n_bytes, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
