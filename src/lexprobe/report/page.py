"""report.html: a study's findings, figures, tables and methods in one offline file.

People send it around, so it holds no word's rating, no benchmark's items and no outside folder.
"""

import base64
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml
from PIL import Image

from lexprobe.report import wording as names
from lexprobe.report.methods import describe
from lexprobe.report.paths import HIDDEN, PathHider
from lexprobe.report.record import Record
from lexprobe.report.rendering import environment
from lexprobe.report.results import Tables
from lexprobe.runtime.files import write_text
from lexprobe.study.study import Study
from lexprobe.tasks.benchmarks import chapter as benchmarks
from lexprobe.tasks.change import chapter as change
from lexprobe.tasks.grounding import chapter as grounding
from lexprobe.tasks.phrases import chapter as composition
from lexprobe.tasks.ratings.align import Alignment
from lexprobe.tasks.ratings.report.listings import listings
from lexprobe.tasks.ratings.report.missing_words import gaps
from lexprobe.tasks.ratings.report.sentences import find
from lexprobe.tasks.ratings.report.summary import summarise
from lexprobe.tasks.sweeps import chapter as sweeps

PIXELS_PER_INCH = 125  # Makes the figures' labels about as large as the tables' text.
CHAPTERS = (benchmarks, sweeps, change, composition, grounding)


def write_report(results_dir: Path, out: Path) -> None:
    """Write the page from the finished files in `results_dir`, which is results/<name>/."""
    record, tables = Record.load(results_dir), Tables(results_dir / "tables")
    study, alignments = record.study, record.alignments
    sections = [_section(results_dir, tables, study, *item) for item in alignments.items()]
    chapters = [found for one in CHAPTERS if (found := one.chapter(results_dir, study))]
    # An optional table of ratings is a file even while it is missing from the inputs.
    named = [str(one.path) for one in study.ratings.values() if one.path]
    hide = PathHider(record.config, record.run, [*record.run["inputs"], *named]).hide
    page = environment(hide).get_template("report.html.j2")
    text = page.render(
        study=study,
        sections=sections,
        chapters=chapters,
        methods=describe(study, alignments, chapters),
        run=record.run,
        # These two are cut into pieces on their way, and a piece of a path would not be known.
        missing=hide(record.missing),
        config=yaml.safe_dump(hide(record.config), sort_keys=False, allow_unicode=True),
        hidden=HIDDEN,
        picture=_figure,
    )
    write_text(out, text)


def _section(
    results_dir: Path, tables: Tables, study: Study, name: str, alignment: Alignment
) -> dict[str, Any]:
    return {
        "name": name,
        "findings": find(tables, name, study.analysis.confidence),
        "summary": summarise(tables.of("scores", name), name),
        "figures": [
            _figure(results_dir / "figures" / name / f"{stem}.png", _caption(stem))
            for stem in names.FIGURES
        ],
        "listings": listings(tables, name),
        "n_rated": len(alignment.rated_words),
        "n_words": len(alignment.rows),
        "gaps": gaps(alignment),
    }


def _caption(figure: str) -> str:
    return (files("lexprobe.report") / "captions" / f"{figure}.rst").read_text(encoding="utf-8")


def _figure(path: Path, caption: str) -> dict[str, Any]:
    with Image.open(path) as image:
        width, height = (
            round(side / image.info["dpi"][0] * PIXELS_PER_INCH) for side in image.size
        )
    return {
        "name": path.stem,
        "png": base64.b64encode(path.read_bytes()).decode(),
        "width": width,
        "height": height,
        "caption": caption,
    }
