"""The phrases of a parsed corpus, and where they stand."""

from dataclasses import dataclass

import numpy as np

from lexprobe.compose.phrases import phrase_types as types
from lexprobe.corpus.annotation import TAGS
from lexprobe.corpus.store import TokenStore
from lexprobe.runtime.arrays import Bools, Ints
from lexprobe.runtime.errors import UserError

_TOKENS_AT_ONCE = 1 << 22


@dataclass(frozen=True)
class Occurrences:
    """The distinct phrases of one type, by falling count, as (phrases, n_words) ids of `words`.

    Occurrence i is one of phrase `phrases[i]`, and its words stand at `positions[i]`.
    """

    words: Ints
    counts: Ints
    phrases: Ints
    positions: Ints


def find_phrases(store: TokenStore, phrase_type: types.PhraseType) -> Occurrences:
    """Every phrase of that type whose words are all in the vocabulary."""
    positions = _positions(store, phrase_type)
    ids = store.ids[positions].astype(np.int64)
    known = (ids < len(store.words)).all(axis=1)
    positions, ids = positions[known], ids[known]
    phrases = np.zeros(len(ids), np.int64)
    for column in ids.T:  # numbered word by word, since three ids may not fit in one integer
        phrases = np.unique(phrases * len(store.words) + column, return_inverse=True)[1]
    counts = np.bincount(phrases)
    words = np.empty((len(counts), phrase_type.n_words), np.int64)
    words[phrases] = ids
    order = np.argsort(-counts, kind="stable")
    return Occurrences(words[order], counts[order], np.argsort(order)[phrases], positions)


def _positions(store: TokenStore, phrase_type: types.PhraseType) -> Ints:
    if phrase_type == types.ADJECTIVE_NOUN:
        return _links(store, "amod", "ADJ", "NOUN")
    if phrase_type == types.NOUN_NOUN:
        return _links(store, "compound", "NOUN", "NOUN")
    if phrase_type == types.VERB_OBJECT:
        return _links(store, "obj", "NOUN", "VERB")[:, ::-1]
    subjects = _links(store, "nsubj", "NOUN", "VERB")
    if phrase_type == types.SUBJECT_VERB:
        transitive: Bools = np.isin(subjects[:, 1], _links(store, "obj", None, "VERB")[:, 1])
        return subjects[~transitive]
    objects = _links(store, "obj", "NOUN", "VERB")
    _, of_subject, of_object = np.intersect1d(subjects[:, 1], objects[:, 1], return_indices=True)
    return np.column_stack([subjects[of_subject], objects[of_object, 0]])


def _links(store: TokenStore, relation: str, dependent: str | None, head: str) -> Ints:
    """The positions of dependent and head, (links, 2). `nsubj` does not take in `nsubj:pass`."""
    if store.annotation is None or store.annotation.parses is None:
        raise UserError(
            "Phrases are found in a parse, which this corpus lacks. Give it `annotate: "
            "en_core_web_sm`, or use CoNLL-U files that have heads and relations."
        )
    tags, parses = store.annotation.tags, store.annotation.parses
    if relation not in parses.names:
        return np.empty((0, 2), np.int64)
    code = parses.names.index(relation)
    starts = range(0, len(tags), _TOKENS_AT_ONCE)
    below = np.concatenate(
        [at + np.flatnonzero(parses.relations[at : at + _TOKENS_AT_ONCE] == code) for at in starts]
    )
    above = below + parses.heads[below]
    fits = (above != below) & (tags[above] == TAGS.index(head))
    if dependent:
        fits &= tags[below] == TAGS.index(dependent)
    return np.column_stack([below[fits], above[fits]])
