"""A benchmark's files and kind, as far as they are known without reading it.

The Snakefile loads this module, so it imports nothing heavy.
"""

from pathlib import Path

from lexprobe.data import catalogue
from lexprobe.runtime.errors import UserError
from lexprobe.study.benchmarks import BenchmarkSettings


def declared_kind(settings: BenchmarkSettings) -> str | None:
    """None for a user's file whose shape has to tell, which makes it one of `WORD_KINDS`."""
    if settings.dataset is None:
        return settings.kind
    kinds = catalogue.entry(settings.dataset, "benchmark").tasks
    if settings.kind not in (None, *kinds):
        raise UserError(
            f"'{settings.dataset}' is a benchmark of the kind {' or '.join(kinds)}, not "
            f"{settings.kind}. Change `kind`, or leave it out."
        )
    return settings.kind or kinds[0]


def own_files(settings: BenchmarkSettings) -> list[Path]:
    """The user's file, then the answers beside a `.qst` file, then any items to train on."""
    files = [file.expanduser() for file in (settings.path, settings.train) if file]
    if settings.path and is_question_file(files[0]) and files[0].is_file():
        files.insert(1, _answers_beside(files[0]))
    return files


def is_question_file(path: Path) -> bool:
    return path.suffix.lower() == ".qst"


def _answers_beside(questions: Path) -> Path:
    for answers in map(questions.with_suffix, (".ans", ".ANS")):
        if answers.is_file():
            return answers
    raise UserError(
        f"{questions} needs its answers beside it, as {questions.with_suffix('.ans').name}: "
        "a line for each item, with its number first and the right letter last."
    )
