"""Pairs of made-up sentences whose labels are planted, and a space for them."""

from dataclasses import replace

import numpy as np
from support.tables import delimited

from lexprobe.spaces.space import Space
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.tasks.reading import read_items

N_MEANINGS = 30
HEADER = ["sentence1", "sentence2", "label"]


def synonyms():
    """`a7` and `b7` mean the same, which word overlap cannot see. `the` means nothing, loudly."""
    rng = np.random.default_rng(0)
    meanings = rng.normal(size=(N_MEANINGS, 12))
    vectors = np.vstack([meanings, meanings + rng.normal(0, 0.1, meanings.shape), [[3] * 12]])
    words = [f"{side}{n}" for side in "ab" for n in range(N_MEANINGS)]
    return Space([*words, "the"], vectors.astype(np.float32))


def planted_rows(kind, n_pairs, seed):
    """The second sentence keeps 0, 2 or all 4 of the first one's meanings."""
    rng, rows = np.random.default_rng(seed), []
    for n_kept in rng.choice([0, 4] if kind == "paraphrase" else [0, 2, 4], n_pairs).tolist():
        drawn = rng.permutation(N_MEANINGS)
        first, second = drawn[:4], [*drawn[:n_kept], *drawn[4 : 8 - n_kept]]
        gold = {
            "relatedness": n_kept + 0.5,
            "entailment": ["contradiction", "neutral", "entailment"][n_kept // 2],
            "paraphrase": n_kept // 4,
        }
        texts = (" ".join(f"{s}{n}" for n in own) for s, own in (("a", first), ("b", second)))
        rows.append([*texts, gold[kind]])
    return rows


def items_of(folder, kind, test, train=None, **settings):
    """`test` and `train` are rows, or a file's content. Returns the items and their settings."""
    paths = {}
    for key, rows in {"path": test, "train": train}.items():
        if rows is not None:
            content = delimited([HEADER, *rows]) if isinstance(rows, list) else rows
            paths[key] = folder / f"{key}.csv"
            paths[key].write_bytes(content if isinstance(content, bytes) else content.encode())
    given = BenchmarkSettings(kind=kind, **paths, **settings)
    return read_items(given), given


def with_gold(items, gold):
    return replace(items, columns={**items.columns, "gold": list(gold)})


def chain_parses(items):
    """Each word depends on the next."""
    return {text: (own, range(1, len(own) + 1)) for text, own in items.extra["words"].items()}
