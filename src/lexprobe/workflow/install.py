"""Studies outside a checkout: starting one, and running the installed Snakefile on it."""

import argparse
import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from lexprobe.runtime.errors import UserError
from lexprobe.runtime.files import staged
from lexprobe.study.yaml_file import read_yaml

STUDY_FILES = ("config.yaml", "configs", "profiles")


def workflow_folder() -> Path:
    """Where the Snakefile is: inside the package if that came from a wheel, else the checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "bundled" if (package / "bundled").is_dir() else package.parents[1]


def init_study(folder: Path) -> None:
    """Copy the sample study, the other study files and the cluster profile into `folder`."""
    if taken := [name for name in STUDY_FILES if os.path.lexists(folder.resolve() / name)]:
        raise UserError(f"{folder / taken[0]} exists already. Choose another folder.")
    for name in STUDY_FILES:
        source = workflow_folder() / name
        files = sorted(source.rglob("*.yaml")) if source.is_dir() else [source]
        with staged(folder / name) as draft:
            for file in files:
                copy = draft / file.relative_to(source)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)  # not the mode: an install may be read-only


def workflow_command(args: Sequence[str]) -> list[str]:
    """The command that runs the installed Snakefile with these arguments."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--configfile", "--configfiles", nargs="*", type=Path, default=[])
    parser.add_argument("--profile", nargs="?", default=os.environ.get("SNAKEMAKE_PROFILE"))
    given, _ = parser.parse_known_args(args)
    for file in given.configfile:
        read_yaml(file)  # Snakemake reads it before the Snakefile does, and names no line
    # Local runs need --cores. Snakemake takes the last that is given, and a profile's if none is.
    cores = [] if given.profile else ["--cores=all"]
    snakefile = f"--snakefile={workflow_folder() / 'Snakefile'}"
    return [sys.executable, "-P", "-m", "snakemake", snakefile, *cores, *args]
