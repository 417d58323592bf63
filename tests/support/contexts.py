"""Annotated stores made straight from tokens, and the slow, obvious counter of every context."""

from collections import Counter
from dataclasses import replace

import numpy as np
from support.stores import store_of

from lexprobe.corpus.annotation import TAGS, Annotation, Parses
from lexprobe.corpus.store import Break
from lexprobe.spaces.counts.counting import columns_of

RELATIONS = [
    *("root", "nsubj", "nsubj:pass", "obj", "obl", "obl:agent", "nmod", "nmod:poss", "amod"),
    *("case", "det"),
]
CONTENT = {"ADJ", "ADV", "NOUN", "PROPN", "VERB"}


def annotated(store, tags, heads, relations):
    """The arrays are padded to the store's length, and read-only as mapped ones are."""

    def stored(values, dtype):
        array = np.zeros(len(store.ids), dtype=dtype)
        array[: len(values)] = values
        array[store.ids < 0] = 0
        array.flags.writeable = False
        return array

    parses = Parses(stored(heads, np.int32), stored(relations, np.uint16), RELATIONS)
    return replace(store, annotation=Annotation(stored(tags, np.uint8), parses))


def at_random(store, seed=0):
    """Any tags and any links between tokens, some of them long, whether or not they make trees."""
    rng, size = np.random.default_rng(seed), len(store.ids)
    here = np.arange(size)
    spans = rng.choice([3, 30], size, p=[0.8, 0.2])
    heads = np.clip(here + rng.integers(-spans, spans + 1), 0, size - 1)
    heads = np.where(store.ids[heads] < 0, 0, heads - here)
    tags = rng.choice([TAGS.index(tag) for tag in [*sorted(CONTENT), "X", "DET", "ADP"]], size)
    relations = rng.choice([*range(len(RELATIONS)), *[RELATIONS.index("case")] * 3], size)
    return annotated(store, tags, heads, relations)


def sentence_store(tokens):
    """Of `word/TAG`, or `word/TAG/head/relation` with heads counted from 1 as in CoNLL-U."""
    fields = [[*token.split("/"), "0", "root"][:4] for token in tokens.split()]
    words = [word for word, _ in Counter(field[0] for field in fields).most_common()]
    store = store_of([words.index(field[0]) for field in fields], len(words))
    return annotated(
        replace(store, words=words),
        [TAGS.index(field[1]) for field in fields],
        [int(field[2]) and int(field[2]) - 1 - n for n, field in enumerate(fields)],
        [RELATIONS.index(field[3]) for field in fields],
    )


def labelled(store, contexts, matrix):
    """Each row as a dictionary from its columns' labels to its counts."""
    labels = columns_of(store, contexts).labels()
    assert len(set(labels)) == len(labels) == matrix.n_columns
    rows = list(matrix.every_nth_row(0, 1))
    assert all((np.diff(columns) > 0).all() for columns, _ in rows)
    return [{labels[c]: float(value) for c, value in zip(*row, strict=True)} for row in rows]


def slow_rows(store, contexts, targets=None):
    """`targets` has, for each row, the set of positions of each occurrence. By default, words."""
    words = [
        [{p} for p in np.flatnonzero(store.ids == w).tolist()] for w in range(len(store.words))
    ]
    slow = {"filtered": _links, "linked": _links, "documents": _document}.get(
        contexts.kind, _window
    )

    def row(occurrences):
        return sum((slow(store, contexts, own) for own in occurrences), Counter())

    rows = [*map(row, words if targets is None else targets)]
    if contexts.kind != "linked":
        return [*map(dict, rows)]
    totals = sum(map(row, words), Counter())
    return [{c: n for c, n in one.items() if totals[c] >= contexts.min_count} for one in rows]


def _word(store, position):
    return store.words[entry] if 0 <= (entry := store.ids[position]) < len(store.words) else None


def _window(store, contexts, own):
    def context(position):
        word, tag = _word(store, position), TAGS[store.annotation.tags[position]]
        if word is None or position in own or (contexts.kind != "window" and tag not in CONTENT):
            return None
        return f"{word}/{tag}" if contexts.kind == "pos" else word

    distances = {}
    for token in own:
        left, right = range(token - 1, -1, -1), range(token + 1, len(store.ids))
        for side in {"left": [left], "right": [right], "both": [left, right]}[contexts.side]:
            passage = []
            for position in side:
                if store.ids[position] < 0 and -store.ids[position] & store.stop:
                    break
                passage.append(position)
            for distance, position in enumerate(filter(context, passage), 1):
                distances[position] = min(distance, distances.get(position, distance))
    found, size = Counter(), contexts.size
    for position, d in distances.items():
        if d <= size:
            weights = {"flat": 1, "harmonic": 1 / d, "linear": (size - d + 1) / size}
            found[context(position)] += weights[contexts.weight]
    return found


def _links(store, contexts, own):
    parses = store.annotation.parses
    links = [
        (position, position + offset, parses.names[parses.relations[position]])
        for position, offset in enumerate(parses.heads.tolist())
        if offset
    ]
    found = Counter()
    for dependent, head, name in links:
        base = name.split(":")[0]
        if not {name, base} & set(contexts.relations) or (dependent in own) == (head in own):
            continue
        if base in ("obl", "nmod") and name != "nmod:poss":
            markers = [_word(store, d) for d, h, n in links if h == dependent and n == "case"]
            name = ":".join([name, *[*filter(None, markers)][:1]])
        other, name = (head, f"{name}-of") if dependent in own else (dependent, name)
        if word := _word(store, other):
            found[word if contexts.kind == "filtered" else f"{name}:{word}"] += 1
    return found


def _document(store, contexts, own):
    flag = Break[contexts.document.upper()]
    before = sum(entry < 0 and bool(-entry & flag) for entry in store.ids[: min(own)].tolist())
    return Counter([f"{contexts.document} {before + 1}"])
