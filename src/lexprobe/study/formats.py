"""The layouts of corpora. Apart from their settings, so that editing those parses nothing anew."""

from typing import Literal

Format = Literal["text", "wikiextractor", "mediawiki", "coca", "conllu", "jsonl", "csv", "parquet"]
