"""Fit the codebook of visual words."""

from pathlib import Path

from lexprobe.runtime.arrays import save_array
from lexprobe.runtime.files import staged
from lexprobe.study.images import ImageSettings
from lexprobe.vision.codebook import fit_codebook
from lexprobe.workflow.script import run


def main(settings: ImageSettings, out: Path, threads: int) -> None:
    codebook = fit_codebook(settings, threads=threads)
    with staged(out) as draft:
        save_array(draft, codebook)


if __name__ == "__main__":
    run(main)
