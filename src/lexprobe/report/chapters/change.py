"""The report on change."""

from pathlib import Path

from lexprobe.report.chapter import Chapter
from lexprobe.study.study import Study


def chapter(results: Path, study: Study) -> Chapter | None:
    return None
