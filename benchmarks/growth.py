"""Stages at two sizes, ten times apart, on one thread: python -m benchmarks.growth

Each benchmarks/growth_<part>.py has `STAGES`, a `METHOD` that says what the inputs and peers are,
and perhaps `NEEDS`, the optional packages that it uses. A stage takes a folder and a scale, 1 or
10, and returns its size in words, the work to time, and perhaps its peers' work by their names.
"""

import argparse
import json
import tempfile
import time
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from benchmarks import tables
from lexprobe.runtime.files import write_json
from lexprobe.runtime.threads import serial_libraries

RESULTS = Path(__file__).with_name("growth.json")
PARTS = {
    "corpora": "Corpora",
    "counts": "Contexts and weightings",
    "reductions": "Reductions",
    "benchmarks": "Benchmarks of words",
    "sweeps": "Sweeps",
    "uses": "Change, coherence and cohesion",
    "composition": "Phrases",
    "sentences": "Sentences",
    "grounding": "Images and fusion",
}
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
        if seconds[name] < REPEAT_BELOW_SECONDS or scale == 1:
            seconds[name] = min(seconds[name], timed(one))
    return {"size": size, "seconds": seconds.pop("ours"), "peers": seconds}


def table(stages):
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
        for title, (small, large) in stages.items()
    ]
    return tables.markdown(lines, ["Stage", "Small", "Large", "Growth", "Fastest peer"])


def section(results):
    return "\n\n".join(
        f"### {heading}\n\n{results[part]['method']}\n\n{table(results[part]['stages'])}"
        for part, heading in PARTS.items()
        if part in results
    )


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.growth", description=__doc__)
    parser.add_argument("--only", nargs="*", choices=PARTS, default=list(PARTS))
    parser.add_argument("--publish", action="store_true", help="rewrite those parts in the docs")
    options = parser.parse_args()
    parts = {part: import_module(f"benchmarks.growth_{part}") for part in options.only}
    for part, module in parts.items():
        if missing := [name for name in getattr(module, "NEEDS", ()) if not find_spec(name)]:
            parser.error(f"{part} needs {', '.join(missing)}. `make bench-growth` installs all")
    results = json.loads(RESULTS.read_bytes()) if options.publish and RESULTS.exists() else {}
    with tempfile.TemporaryDirectory() as name:
        for part, module in parts.items():
            stages = {}
            for title, stage in module.STAGES.items():
                stages[title] = [measure(stage, Path(name), scale) for scale in (1, 10)]
                print(table(stages).splitlines()[-1], flush=True)
            results[part] = {"method": module.METHOD.strip(), "stages": stages}
            if options.publish:
                write_json(RESULTS, results)
    if options.publish:
        tables.publish("growth", section(results))


if __name__ == "__main__":
    main()
