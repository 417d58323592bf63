import re
from pathlib import Path

from support.tables import load, logged

from lexprobe.data.catalogue import CATALOGUE
from lexprobe.data.reference import with_tables

DOCS = Path(__file__).parents[2] / "docs"


def test_the_tables_of_the_catalogue_are_current():
    page = (DOCS / "data.md").read_text(encoding="utf-8")
    assert with_tables(page) == page, "run `make generated`"


def test_every_data_set_is_documented_with_its_terms_and_citation():
    lines = (DOCS / "data.md").read_text(encoding="utf-8").splitlines()
    for name, dataset in CATALOGUE.items():
        rows = [line for line in lines if line.startswith(f"| `{name}` |")]
        assert dataset.terms in rows[0]
        assert dataset.citation in rows[-1]


def test_the_example_table_prints_what_the_page_shows(tmp_path):
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", (DOCS / "ratings.md").read_text("utf-8"), re.S))
    with logged() as messages:
        load(tmp_path, blocks["csv"], "norms.csv")
    printed = [line.removeprefix(f"{tmp_path}/") for line in messages]
    assert printed == blocks["text"].splitlines()
