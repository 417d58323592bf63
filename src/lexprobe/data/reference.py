"""The tables of docs/data.md, made from the catalogue."""

import re
import sys
from pathlib import Path

from lexprobe.data.catalogue import CATALOGUE
from lexprobe.data.dataset import Dataset
from lexprobe.runtime.files import write_text

_MARKED = re.compile(r"(<!-- (\w+): made from the catalogue .*?-->\n).*?(<!-- end -->)", re.DOTALL)


def with_tables(page: str) -> str:
    """The page, with a fresh table between each pair of its marks."""
    return _MARKED.sub(lambda found: f"{found[1]}\n{_table(found[2])}\n{found[3]}", page)


def _table(subject: str) -> str:
    """`subject` is a kind of data set, or `citations`."""
    if subject == "citations":
        rows = [_citation(name, dataset) for name, dataset in CATALOGUE.items()]
    else:
        rows = [_entry(name, one) for name, one in CATALOGUE.items() if one.kind == subject]
    lines = [list(rows[0]), ["---"] * len(rows[0]), *(row.values() for row in rows)]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def _entry(name: str, dataset: Dataset) -> dict[str, str]:
    row = {"Name": f"`{name}`", "Holds": dataset.description}
    if dataset.tasks:
        row["Kind"] = ", ".join(f"`{task}`" for task in dataset.tasks)
    return row | {"How to get it": _source(name, dataset), "Terms": dataset.terms}


def _source(name: str, dataset: Dataset) -> str:
    if dataset.package == "lexprobe":
        return "Included"
    if dataset.advice:
        return dataset.advice
    if dataset.package:
        return "The `sample` extra"
    how = "Downloaded" if dataset.downloadable else "By hand"
    return how if dataset.folder == name else f"{how}; folder `{dataset.folder}`"


def _citation(name: str, dataset: Dataset) -> dict[str, str]:
    publisher = f"<{dataset.publisher}>" if "://" in dataset.publisher else dataset.publisher
    return {"Name": f"`{name}`", "Cite": dataset.citation, "Publisher": publisher}


if __name__ == "__main__":
    file = Path(sys.argv[1])
    write_text(file, with_tables(file.read_text(encoding="utf-8")))
