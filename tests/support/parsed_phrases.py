"""A parsed corpus of made-up phrases. Noun n has the topic n % 4, and so has its sentence."""

import numpy as np
from support.studies import word

from lexprobe.corpus.build import build_store
from lexprobe.study.corpora import CorpusSettings


def noun(number):
    return "n" + word(number)


def adjective(number):
    return "j" + word(number)


def verb(number):
    return "v" + word(number)


def sentence(tokens):
    """CoNLL-U from `word/TAG/head/relation`, with heads counted from 1."""
    lines = []
    for number, token in enumerate(tokens.split(), 1):
        form, tag, head, relation = token.split("/")
        lines.append(f"{number}\t{form}\t{form}\t{tag}\t_\t_\t{head}\t{relation}\t_\t_\n")
    return "".join(lines) + "\n"


def parsed_text(n_sentences=2500):
    """An adjective goes with nouns of two topics, and brings a context word of its own."""
    rng, sentences = np.random.default_rng(0), []
    for _ in range(n_sentences):
        topic = rng.integers(4)
        subject, other = (noun(4 * n + topic) for n in rng.integers(6, size=2))
        modifier = 2 * rng.integers(4) + topic % 2
        around = [word(n) for n in [*(4 * rng.integers(8, size=4) + topic), 100 + modifier]]
        tokens = [f"{context}/ADV/8/advmod" for context in around]
        tokens += [f"{adjective(modifier)}/ADJ/7/amod", f"{subject}/NOUN/8/nsubj"]
        tokens.append(f"{verb(rng.integers(3))}/VERB/0/root")
        if rng.random() < 0.6:
            tokens += [f"{noun(topic)}/NOUN/10/compound", f"{other}/NOUN/8/obj"]
        sentences.append(sentence(" ".join(tokens)))
    return "".join(sentences)


def parsed_store(folder):
    (folder / "text.conllu").write_text(parsed_text())
    corpus = CorpusSettings(path=folder / "text.conllu", form="lemma", boundary="sentence")
    return build_store(corpus, folder / "store", threads=1)
