"""How a corpus was read."""

from lexprobe.report.names import counted, listed
from lexprobe.study.corpora import CorpusSettings


def describe_corpus(name: str, corpus: CorpusSettings) -> str:
    source = listed(corpus.dataset or corpus.path)
    part = f", up to {corpus.max_tokens:,} tokens" if corpus.max_tokens else ""
    units = "lemmas" if corpus.form == "lemma" else "word forms"
    kept = f", as well as {counted(len(corpus.keep), 'listed word')}" if corpus.keep else ""
    parsed = (
        f"tokenised and annotated by the spaCy pipeline {corpus.annotate}, and "
        if corpus.annotate
        else ""
    )
    return (
        f"The corpus {name} ({source}{part}) was {parsed}read as "
        f"{'lower-cased' if corpus.lowercase else 'case-sensitive'} {units}; those seen at least "
        f"{counted(corpus.min_count, 'time')} were kept{kept}, and no window crossed the end of a "
        f"{corpus.boundary}."
    )
