"""The command line and the log of a rule's script, read off the signature of its function."""

import argparse
import faulthandler
import inspect
import json
import logging
import os
import platform
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from lexprobe.runtime.errors import UserError, exit_on_user_error
from lexprobe.runtime.locks import is_held
from lexprobe.runtime.progress import log, show_messages
from lexprobe.workflow.receipts import Platform
from lexprobe.workflow.ticket import Ticket

# How a log marks a user's error, and the record of a job that finished.
ERROR, FINISHED = "Error: ", "Finished: "
# The environment variable that names the lock of the run which a local job belongs to.
RUN_LOCK = "LEXPROBE_RUN_LOCK"

_LIBRARIES = (
    *("lexprobe", "numpy", "scipy", "numba", "llvmlite", "pandas", "pyarrow", "sklearn", "gensim"),
    *("simplemma", "matplotlib", "seaborn", "spacy", "torch", "transformers"),
)


def run(stage: Callable[..., None]) -> None:
    """Call `stage` with an option for each parameter. Messages go to the terminal and to `--log`.

    Paths, lists of paths, numbers and names are options. Standard input, which has no limit on its
    length, gives the job's `ticket` and its `settings`, each as a line of JSON.
    """
    parameters = inspect.signature(stage).parameters
    parser = argparse.ArgumentParser(description=inspect.getdoc(inspect.getmodule(stage)))
    parser.add_argument("--log", type=Path, default=Path(os.devnull))
    for name in parameters.keys() - {"settings", "ticket"}:
        kind = parameters[name].annotation
        # A job that reuses a result is not given all of its inputs.
        is_list = kind == list[Path]
        option: Any = {"type": Path if is_list else kind, "nargs": "*" if is_list else "?"}
        parser.add_argument(f"--{name.replace('_', '-')}", required=True, **option)
    arguments = vars(parser.parse_args())
    ticket = Ticket(**json.loads(sys.stdin.buffer.readline()))
    if "ticket" in parameters:
        arguments["ticket"] = ticket
    if "settings" in parameters:
        kind = parameters["settings"].annotation
        arguments["settings"] = TypeAdapter(kind).validate_json(sys.stdin.buffer.read())
    if "threads" in arguments and (given := os.environ.get("SLURM_CPUS_PER_TASK")):
        # On the node, Snakemake counts the threads anew, without the login node's --cores.
        arguments["threads"] = min(arguments["threads"], int(given))

    if lock := os.environ.get(RUN_LOCK):
        threading.Thread(target=_end_with_the_run, args=[Path(lock)], daemon=True).start()

    def work() -> Platform:
        stage(**arguments)
        return _platform()

    show_messages()
    logging.raiseExceptions = False  # or a full disk gives a traceback for each message
    with (
        exit_on_user_error(),
        arguments.pop("log").open("w", buffering=1, encoding="utf-8", errors="replace") as file,
    ):
        log.addHandler(logging.StreamHandler(file))
        faulthandler.enable(file)
        try:
            ticket.redeem(work)
        except (UserError, OSError) as error:
            log.error("%s%s", ERROR, error)
            raise SystemExit(2) from None
        except KeyboardInterrupt:
            raise SystemExit(130) from None
        except Exception:
            log.exception("This is a bug in lexprobe.")
            raise SystemExit(1) from None
        record = {"threads": arguments.get("threads", 1), **_platform()}
        print(FINISHED + json.dumps(record), file=file)
        faulthandler.disable()


def _end_with_the_run(lock: Path) -> None:
    """If Snakemake alone is killed, its jobs must not go on beside those of the next run."""
    if is_held(lock, wait=True) is False:
        os._exit(1)


def cpu_name() -> str:
    with suppress(OSError), Path("/proc/cpuinfo").open() as lines:
        for line in lines:
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()


def _platform() -> Platform:
    modules = {name: sys.modules[name] for name in _LIBRARIES if name in sys.modules}
    versions = {name: str(getattr(m, "__version__", "unknown")) for name, m in modules.items()}
    return {"cpu": cpu_name(), "python": platform.python_version(), **versions}
