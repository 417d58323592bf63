"""Parse each distinct sentence of some benchmarks, into its words and their heads."""

import json
from pathlib import Path

from pydantic import RootModel

from lexprobe.corpus.parsing.parser import parse_texts
from lexprobe.runtime.files import write_text
from lexprobe.tasks.benchmarks.items import Items, distinct
from lexprobe.workflow.script import run


def main(items: list[Path], settings: RootModel[str], out: Path, threads: int) -> None:
    texts = distinct(*(Items.load(file).extra["words"] for file in items))
    parses = parse_texts(texts, settings.root, threads=threads)
    parsed = {text: [parse.words, parse.heads] for text, parse in zip(texts, parses, strict=True)}
    write_text(out, json.dumps(parsed, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    run(main)
