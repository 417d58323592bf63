"""Where the spaces under `vectors:` came from."""

from lexprobe.report.names import counted, listed
from lexprobe.report.prose.phrases import quoted, values
from lexprobe.study.vectors import VectorsSettings

REFERENCES: dict[str, str] = {}


def describe_vectors(vectors: VectorsSettings) -> str:
    if vectors.path:
        return f"read from {vectors.path.name}"
    if vectors.spacy:
        return f"the word vectors of the spaCy pipeline {vectors.spacy}"
    if vectors.combine:
        return f"the combination of {listed(vectors.combine)}"
    layers = "the last layer" if vectors.layer == -1 else f"layer {vectors.layer}"
    layers = f"each of layers {values(vectors.layers)}" if vectors.layers else layers
    tokens = "the word’s tokens" if vectors.pooling == "word" else "all tokens"
    contexts = quoted(vectors.templates)
    for word_class, templates in vectors.class_templates.items():
        contexts += f"; for {word_class}s also in {quoted(templates)}" if templates else ""
    if vectors.corpus:
        contexts = f"up to {counted(vectors.sentences, 'sentence')} of {vectors.corpus}"
    return (
        f"taken from {layers} of {vectors.encoder} (revision {vectors.revision}), averaged over "
        f"{tokens} in {contexts}"
    )
