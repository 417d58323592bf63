"""Stages at two sizes, ten times apart, on one thread: python -m benchmarks.growth

Each benchmarks/growth_<part>.py has `STAGES`. A stage takes a folder and a scale, 1 or 10, and
returns its size in words, the work to time, and perhaps its peers' work by their names.
"""

import argparse
import importlib
import json
import tempfile
import time
from pathlib import Path

from benchmarks import tables
from lexprobe.runtime.files import write_json
from lexprobe.runtime.threads import serial_libraries

HERE = Path(__file__).parent
RESULTS = HERE / "growth.json"
PARTS = sorted(file.stem.removeprefix("growth_") for file in HERE.glob("growth_*.py"))
REPEAT_BELOW_SECONDS = 1


def timed(work):
    with serial_libraries():
        started = time.perf_counter()
        work()
        return time.perf_counter() - started


def measure(stage, folder, scale):
    size, work, *peers = stage(folder, scale)
    seconds = {}
    for name, one in {"ours": work, **(peers[0] if peers else {})}.items():
        seconds[name] = timed(one)
        # A first run may compile or import.
        if seconds[name] < REPEAT_BELOW_SECONDS or (scale == 1 and name == "ours"):
            seconds[name] = min(seconds[name], timed(one))
    return {"size": size, "seconds": seconds.pop("ours"), "peers": seconds}


def table(results):
    def beside_peer(run):
        if not run["peers"]:
            return None
        name, seconds = min(run["peers"].items(), key=lambda peer: peer[1])
        return f"{name}, {tables.seconds(seconds)} s: **{seconds / run['seconds']:.1f}x**"

    def cost(run):
        return f"{run['size']}: {run['seconds']:.3g} s"

    lines = [
        [
            *(title, cost(small), cost(large), f"{large['seconds'] / small['seconds']:.1f}"),
            beside_peer(large) or (f"{peer} (small)" if (peer := beside_peer(small)) else ""),
        ]
        for stages in results.values()
        for title, (small, large) in stages.items()
    ]
    return tables.markdown(lines, ["Stage", "Small", "Large", "Growth", "Fastest peer"])


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.growth", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--publish", action="store_true", help="rewrite those parts in the docs")
    options = parser.parse_args()
    results = json.loads(RESULTS.read_bytes()) if options.publish and RESULTS.exists() else {}
    with tempfile.TemporaryDirectory() as name:
        for part in options.only:
            results[part] = {}
            for title, stage in importlib.import_module(f"benchmarks.growth_{part}").STAGES.items():
                results[part][title] = runs = [measure(stage, Path(name), s) for s in (1, 10)]
                print(table({part: {title: runs}}).splitlines()[-1], flush=True)
    if options.publish:
        write_json(RESULTS, results)
        tables.publish("growth", table(results))


if __name__ == "__main__":
    main()
