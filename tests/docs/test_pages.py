"""What the manual shows and names is there: studies, links, commands and code."""

import pkgutil
import re

import pytest
import typer
from support.manual import PAGES, README, REPOSITORY, anchors, blocks, code_spans, links

from lexprobe.cli import app
from lexprobe.study.study import read_study
from lexprobe.study.yaml_file import read_yaml

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
STUDIES = [block for page in PAGES for block in blocks(page) if block.language in ("yaml", "yml")]


@pytest.mark.parametrize("block", STUDIES, ids=lambda block: block.place)
def test_yaml_is_a_study_or_part_of_one(block, tmp_path):
    file = tmp_path / "study.yaml"
    file.write_text(block.text, encoding="utf-8")
    shown = read_yaml(file)
    study = read_study([file], {} if "corpora" in shown else {"corpora": {"a": {"path": "a"}}})
    assert set(shown) <= study.model_fields_set


@each_page
def test_links_lead_to_files_and_headings(page):
    broken = [
        f"{file.name}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_readme_links_to_every_page():
    assert set(PAGES) - {file for file, _ in links(README)} == {README}


@each_page
def test_commands_in_running_text_exist(page):
    makefiles = "".join((REPOSITORY / name).read_text() for name in ("Makefile", "pretrained.mk"))
    targets = " ".join(re.findall(r"^\.PHONY:(.*)", makefiles, re.M)).split()
    for span in code_spans(page):
        if target := re.match(r"make ([a-z-]+)", span):
            assert target[1] in targets, span
        if span.startswith("lexprobe "):
            command, words = typer.main.get_command(app), span.split()[1:]
            while words and hasattr(command, "commands") and words[0][0].islower():
                assert words[0] in command.commands, span
                command = command.commands[words.pop(0)]
            known = {option for one in command.params for option in one.opts} | {"--help"}
            options = {word for word in words if word.startswith("--")}
            assert command.name == "run" or options <= known, span  # those are Snakemake's


def test_the_code_that_the_architecture_names_exists():
    package = REPOSITORY / "src" / "lexprobe"
    layers = "|".join(folder.name for folder in package.iterdir() if folder.is_dir())
    for span in code_spans(REPOSITORY / "docs" / "architecture.md"):
        if re.fullmatch(rf"({layers})(\.\w+)+", span):
            pkgutil.resolve_name(f"lexprobe.{span}")
        elif re.fullmatch(r"[\w/]+(/|\.py)", span) and span != "__init__.py":
            assert (package / span).exists() or (REPOSITORY / span).exists(), span
