"""report.html: a study's findings, figures, tables, look-up and methods in one offline file."""

import base64
import json
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined
from PIL import Image

from lexprobe import __version__
from lexprobe.probe.align import Alignment
from lexprobe.report import names
from lexprobe.report.chapters import benchmarks, change, composition, grounding, sweeps
from lexprobe.report.findings import find
from lexprobe.report.listings import listings
from lexprobe.report.lookup import profiles
from lexprobe.report.methods import describe
from lexprobe.report.missing_words import gaps
from lexprobe.report.results import Tables
from lexprobe.report.summary import summarise
from lexprobe.runtime.files import write_text
from lexprobe.study.study import Study

PIXELS_PER_INCH = 125  # Makes the figures' labels about as large as the tables' text.
CHAPTERS = (benchmarks, sweeps, change, composition, grounding)


def write_report(results_dir: Path, out: Path) -> None:
    """Write the page from the finished files in `results_dir`, which is results/<name>/."""
    config = json.loads((results_dir / "provenance" / "study.json").read_bytes())
    run = json.loads((results_dir / "provenance" / "run.json").read_bytes())
    study, missing = Study.model_validate(config), run.pop("missing")
    tables = Tables(results_dir / "tables")
    alignments = {
        name: Alignment.load(results_dir / "aligned" / f"{name}.json")
        for name in study.ratings
        if name not in missing
    }
    sections = [_section(results_dir, tables, study, *item) for item in alignments.items()]
    chapters = [found for one in CHAPTERS if (found := one.chapter(results_dir, study))]
    page = _environment().get_template("report.html.j2")
    text = page.render(
        study=study,
        version=__version__,
        sections=sections,
        chapters=chapters,
        missing=missing,
        methods=describe(study, alignments, chapters),
        run=run,
        config=yaml.safe_dump(config, sort_keys=False, allow_unicode=True),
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
        "profiles": profiles(results_dir, tables, name, alignment),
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


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("lexprobe.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    compact = {"separators": (",", ":"), "ensure_ascii": False, "allow_nan": False}
    environment.policies["json.dumps_kwargs"] = compact
    environment.filters |= {"number": names.number, "count": "{:,.0f}".format}
    environment.globals |= {
        "interval": names.interval,
        "counted": names.counted,
        "picture": _figure,
    }
    return environment
