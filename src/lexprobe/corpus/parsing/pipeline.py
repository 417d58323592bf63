"""Running a spaCy pipeline for its tags, lemmas and parses alone."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from threadpoolctl import ThreadpoolController

from lexprobe.corpus.parsing.plan import check_installed, pipeline_folder
from lexprobe.corpus.parsing.word_rules import RULE_COMPONENTS, Word, WordRules, words_of
from lexprobe.runtime.errors import UserError

BYTES_PER_WORKER = 200_000  # less text is parsed sooner than another process loads spaCy

_UNUSED = ["ner", "entity_linker", "textcat", "textcat_multilabel", "spancat", "span_finder"]


class Analysis(NamedTuple):
    """A text's tokens. `offsets` lead to their heads, and `starts` are where sentences begin."""

    words: list[Word]
    offsets: list[int]
    starts: list[int]
    spaces: list[int]


class Pipeline:
    """Gives what `nlp.pipe` does, sooner. Rounding depends on a batch's texts and nothing else."""

    def __init__(self, name: str) -> None:
        check_installed(name)
        import spacy
        from thinc.api import NumpyOps

        try:
            self._nlp = nlp = spacy.load(pipeline_folder(name) or name, exclude=_UNUSED)
        except (OSError, ValueError, ImportError) as error:
            raise UserError(f"The spaCy pipeline '{name}' does not load: {error}") from None
        self.title = f"{nlp.lang}_{nlp.meta['name']} {nlp.meta['version']}"
        self.title += f", spaCy {spacy.__version__}"
        for _, component in nlp.pipeline:
            for layer in component.model.walk() if getattr(component, "model", None) else ():
                if type(layer.ops) is NumpyOps:  # NumPy's BLAS knows more processors than BLIS
                    layer.ops = NumpyOps(use_blis=False)
        self._rules = WordRules(nlp) if WordRules.suit(nlp) else None
        self._libraries = ThreadpoolController()

    def analyse(self, texts: Sequence[str]) -> list[Analysis]:
        later = RULE_COMPONENTS if self._rules else []
        with self._libraries.limit(limits=1):
            # The parser cuts a batch into quarters, and is slower for it.
            docs = list(self._nlp.pipe(texts, batch_size=4 * len(texts), disable=later))
        words = self._rules.apply(docs) if self._rules else map(words_of, docs)
        return [_analysis(doc, found) for doc, found in zip(docs, words, strict=True)]


def load_pipeline(name: str) -> Pipeline:
    """Loaded once, unless its folder has been saved anew."""
    folder = pipeline_folder(name)
    saved = folder and (folder.resolve(), (folder / "config.cfg").stat().st_ctime_ns)
    return cached_pipeline(name, saved)


@lru_cache(2)
def cached_pipeline(name: str, _saved: object) -> Pipeline:
    return Pipeline(name)


def _analysis(doc: Any, words: list[Word]) -> Analysis:
    offsets, opens, spaces = doc.to_array(("HEAD", "SENT_START", "SPACY")).view("int64").T.tolist()
    starts = [place for place, flag in enumerate(opens) if flag == 1 or not place]
    return Analysis(words, offsets, starts, spaces)
