"""Settings of a corpus: where its text is, how to read it, and which words to keep."""

import codecs
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from lexprobe.study.fields import Language, OneOrMore
from lexprobe.study.settings import Settings

GivenFormat = Literal[
    "text", "wikiextractor", "mediawiki", "coca", "conllu", "jsonl", "csv", "parquet"
]


class VocabularySettings(Settings):
    """How the tokens of a text become words."""

    form: Literal["raw", "lemma"] = "raw"
    """Words as written, or their lemmas: a tagged corpus's own, or else simplemma's."""
    language: Language = "en"
    """The language's ISO 639 code, for lemmas, elision and the Turkish dotless i."""
    segment: bool | None = None
    """Cut Chinese, Japanese, Thai, Lao, Khmer and Burmese into words, with the extra `segment`.
    By default such text is refused if it has no spaces between words; `false` takes it as it is."""
    lowercase: bool = True
    """Fold letter case."""
    min_count: int = Field(5, ge=1, lt=2**63)
    """Words seen less often get no vector, and windows pass over them."""
    keep: OneOrMore = Field([])
    """Words that are exempt from `min_count`, if they occur at all."""
    boundary: Literal["auto", "sentence", "line", "paragraph", "document"] = "auto"
    """What a window never crosses. In plain text a paragraph ends at a blank line. `auto` is
    `line` for a file with a sentence or a paragraph on each line, and otherwise `paragraph`."""
    max_tokens: int | None = Field(None, ge=1)
    """Use only this many tokens from the start of the corpus."""


class CorpusSettings(VocabularySettings):
    """Text from your own files (`path`) or from the catalogue (`dataset`)."""

    path: OneOrMore = Field([])
    """One or a list of files, folders, globs, and zip or tar archives, compressed or not."""
    dataset: OneOrMore = Field([])
    """One or a list of names from `lexprobe data list`, such as `corpora/enwiki`."""
    format: GivenFormat | None = None
    """The files' format. By default each file's name and first lines tell. `text` reads them as
    they are, and `csv` is also for tabs and semicolons."""
    text_field: str = Field("text", min_length=1, coerce_numbers_to_str=True)
    """The field of JSON Lines, or the column of CSV or Parquet, that holds the text. A CSV
    column may also be given by its number, from 1."""
    encoding: str | None = None
    """Encoding of files that are neither UTF-8 nor marked as UTF-16, such as `cp1252`."""
    annotate: str | None = Field(None, min_length=1)
    """A spaCy pipeline, such as `en_core_web_sm`, or its folder. It tags, lemmatises and parses
    the text. CoNLL-U and COCA bring their own annotation."""

    def vocabulary(self) -> VocabularySettings:
        return VocabularySettings(**self.model_dump(include=set(VocabularySettings.model_fields)))

    @field_validator("encoding")
    @classmethod
    def _is_an_encoding(cls, name: str | None) -> str | None:
        if name is None:
            return None
        try:
            "a".encode(name)
        except LookupError:
            raise ValueError(f"'{name}' is no text encoding. Try cp1252 or utf-16") from None
        return codecs.lookup(name).name

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if bool(self.dataset) == bool(self.path):
            raise ValueError("give either `path` (your own files) or `dataset` (catalogue names)")
        if self.dataset and (self.format or self.encoding):
            raise ValueError("a `dataset` knows its own `format` and `encoding`: leave them out")
        if self.annotate and self.format in ("coca", "conllu"):
            raise ValueError(f"`format: {self.format}` brings its own tags: leave `annotate` out")
        return self
