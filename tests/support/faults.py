"""A full disk, and blows that strike a job at a chosen moment."""

import resource
from contextlib import contextmanager

# As sitecustomize.py, this runs at the start of every Python process. It notes each job in a
# ledger, and deals each of the $BLOWS once to each of the $RULES. A blow is a signal's number,
# which the whole run gets just after the job has put its first file in place, or `full`: the disk
# has no room for the last byte of the largest file that the job wrote when undisturbed.
STRIKER = """
import json, os, resource, sys, time
from pathlib import Path

if "--log" in sys.argv:
    job = sys.argv[sys.argv.index("--log") + 1].partition("/logs/")[2].removesuffix(".log")
    notes, rule = Path(__file__).parent, job.partition("/")[0]
    blows = os.environ["BLOWS"].split() if rule in os.environ["RULES"].split() else []
    blow = next((one for one in blows if not (notes / f"struck-{rule}-{one}").exists()), None)
    struck = notes / f"struck-{rule}-{blow}"
    with (notes / "ledger").open("a") as ledger:
        print(job, file=ledger)

    def replace(source, target, replace=os.replace):
        replace(source, target)
        is_result = "/results/" in os.path.abspath(target) and ".receipts" not in str(target)
        if is_result and ".partial-" not in str(target):
            if not struck.exists():
                struck.write_text(job)
                os.killpg(0, int(blow))
                time.sleep(60)

    if blow == "full":
        struck.write_text(job)
        (records,) = notes.glob("results/*/.receipts")
        receipts = {file: json.loads(file.read_bytes()) for file in records.rglob("*.json")}
        size = max(
            (records.parent / file.relative_to(records).with_suffix("") / name).stat().st_size
            for file, receipt in receipts.items()
            if receipt["job"] == job
            for name in receipt["files"]
        )
        resource.setrlimit(resource.RLIMIT_FSIZE, (size - 1, -1))
    elif blow:
        os.replace = replace
"""

# Likewise, this notes which of lexprobe's files each job had loaded by its end.
WITNESS = """
import atexit, json, sys
from pathlib import Path

def note():
    job = sys.argv[sys.argv.index("--log") + 1].partition("/logs/")[2].removesuffix(".log")
    files = [m.__file__ for name, m in sys.modules.items() if name.startswith("lexprobe.")]
    with Path(__file__).with_name("loaded").open("a") as ledger:
        print(json.dumps([job, [f for f in files if not f.endswith("__init__.py")]]), file=ledger)

if "--log" in sys.argv:
    atexit.register(note)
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
