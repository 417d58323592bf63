"""The layouts of corpora. Apart from their settings, so that editing those parses nothing again."""

from typing import Literal

Format = Literal["text", "wikiextractor", "mediawiki", "coca", "conllu", "jsonl", "parquet"]
