"""What the jobs that annotate a corpus are told, and what they need installed. Imports no NumPy."""

from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from lexprobe.runtime.errors import UserError
from lexprobe.study.settings import Settings

BATCH_WORDS = 1_000  # what a network computes for so many stays in the processor's cache
# What opens each line of a file of passages.
NEW_DOCUMENT, NEW_PARAGRAPH, RUNS_ON = "D", "P", " "


class Parsing(Settings):
    """One job's share: the files of passages from number `first` up to `stop`, or to the last."""

    pipeline: str
    first: int = 0
    stop: int | None = None


def kept_folder(parsed: Path) -> Path:
    """Where a job's output outlives a rerun. Hidden, so that the parses can be read as a corpus."""
    return parsed.with_name(f".{parsed.name}.kept")


def pipeline_folder(pipeline: str) -> Path | None:
    """The folder that `pipeline` names, unless it is to be taken for a package."""
    folder = Path(pipeline).expanduser()
    return folder if (folder / "config.cfg").is_file() else None


def package_folder(pipeline: str) -> Path | None:
    """Where `pipeline` is installed, unless it is to be taken for a folder."""
    meta = None if pipeline_folder(pipeline) else _package_meta(pipeline)
    return meta and meta.parent


def installed_versions(pipeline: str) -> str:
    """Changes with an upgrade of spaCy, or of a pipeline that is a package."""
    check_installed(pipeline)
    meta = _package_meta(pipeline)
    return f"{version('spacy')} {pipeline} {meta.read_bytes() if meta else b''!r}"


def check_installed(pipeline: str) -> None:
    """Refuse a pipeline that cannot be loaded here, without the seconds that loading takes."""
    if find_spec("spacy") is None:
        download = "" if pipeline_folder(pipeline) else f" && python -m spacy download {pipeline}"
        raise UserError(
            "Parsing needs spaCy, which is not installed. In lexprobe's source folder, run: "
            f"pip install '.[spacy]'{download}"
        )
    if not (pipeline_folder(pipeline) or _package_meta(pipeline)):
        raise UserError(
            f"'{pipeline}' is neither an installed spaCy pipeline nor the folder of one. "
            f"Install it with: python -m spacy download {pipeline}"
        )


def _package_meta(pipeline: str) -> Path | None:
    package = find_spec(pipeline) if pipeline.isidentifier() else None
    meta = Path(package.origin).with_name("meta.json") if package and package.origin else None
    return meta if meta and meta.exists() else None
