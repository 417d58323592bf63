"""report.html: a study's findings, figures, tables and methods in one offline file.

People send it around, so it holds no word's rating, no benchmark's items and no outside folder.
"""

import base64
import json
from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined
from PIL import Image

from lexprobe import __version__
from lexprobe.report.chapter import Chapter, Record
from lexprobe.report.methods import describe
from lexprobe.report.paths import HIDDEN, PathHider
from lexprobe.report.wording import counted, interval, number
from lexprobe.runtime.files import write_text

PIXELS_PER_INCH = 125  # Makes the figures' labels about as large as the tables' text.


def write_report(folder: Path, modules: Iterable[str]) -> None:
    """Write the pages into `folder`, which is results/<name>/, from the finished files there.

    `modules` name the subjects' `chapter.py`, in the order of the chapters.
    """
    record = Record.load(folder)
    chapters = chapters_of(record, modules)
    for chapter in chapters:
        for name, text in chapter.pages.items():
            write_text(folder / name, text())
    write_text(folder / "report.html", report_text(record, chapters))


def chapters_of(record: Record, modules: Iterable[str]) -> list[Chapter]:
    return [found for name in modules if (found := import_module(name).chapter(record))]


def report_text(record: Record, chapters: Sequence[Chapter]) -> str:
    # An optional table of ratings is a file even while it is missing from the inputs.
    named = [str(one.path) for one in record.study.ratings.values() if one.path]
    hide = PathHider(record.config, record.run, [*record.run["inputs"], *named]).hide
    return render(
        "report/templates/report.html.j2",
        hide,
        study=record.study,
        chapters=chapters,
        methods=describe(record.study, chapters),
        run=record.run,
        # These two are cut into pieces on their way, and a piece of a path would not be known.
        missing=hide(record.missing),
        config=yaml.safe_dump(hide(record.config), sort_keys=False, allow_unicode=True),
        hidden=HIDDEN,
    )


def render(template: str, shown: Callable[[Any], Any] = lambda value: value, **values: Any) -> str:
    """Each value passes through `shown` before it is written, whether as text or as JSON.

    A template is named by its path in the package.
    """
    templates = Environment(
        loader=PackageLoader("lexprobe", "."),
        autoescape=True,
        finalize=shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_function"] = lambda value, **_: json.dumps(
        shown(value), separators=(",", ":"), ensure_ascii=False, allow_nan=False
    )
    templates.filters |= {"number": number, "count": "{:,.0f}".format}
    templates.globals |= {
        "version": __version__,
        "interval": interval,
        "counted": counted,
        "picture": _picture,
    }
    return templates.get_template(template).render(values)


def _picture(path: Path) -> dict[str, Any]:
    with Image.open(path) as image:
        width, height = (
            round(side / image.info["dpi"][0] * PIXELS_PER_INCH) for side in image.size
        )
    return {"png": base64.b64encode(path.read_bytes()).decode(), "width": width, "height": height}
