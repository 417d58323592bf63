"""What a parse depends on beside its text and lexprobe's code: spaCy and the pipeline."""

from contextlib import suppress
from pathlib import Path

from lexprobe.corpus.files.listing import list_files
from lexprobe.corpus.parsing.plan import installed_versions, package_folder, pipeline_folder
from lexprobe.jobs.job import Plan
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.memo import fingerprint, or_last_seen


def parser_digest(pipeline: str, plan: Plan) -> str:
    """Changes with spaCy's version, and with any file of the pipeline."""
    own = _content(pipeline_folder(pipeline), plan)
    if plan.in_conda:  # the environments' pins are in the digest of the job's code
        return own
    installed = ""
    with suppress(UserError):
        found = [installed_versions(pipeline), _content(package_folder(pipeline), plan)]
        installed = fingerprint(found)
    record = plan.memo_folder / "parsers" / fingerprint(pipeline)
    return fingerprint([own, or_last_seen(record, installed)])


def _content(folder: Path | None, plan: Plan) -> str:
    files = map(Path, list_files(str(folder)) if folder else [])
    return plan.reads.content(file for file in files if file.parent.name != "__pycache__")
