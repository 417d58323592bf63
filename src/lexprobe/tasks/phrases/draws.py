"""Test phrases that are drawn from a parsed corpus."""

from pathlib import Path
from typing import Any

import numpy as np

from lexprobe.compose.phrases.occurrences import find_phrases
from lexprobe.compose.phrases.phrase_types import ADJECTIVE_NOUN, TYPES
from lexprobe.corpus.store import TokenStore
from lexprobe.runtime.errors import UserError
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.study.composition import HELD_OUT_COUNT, MAX_PHRASES
from lexprobe.tasks.benchmarks.items import Items, distinct, numbered

MOST_HELD_OUT, ONE_IN = 200, 5
ATTESTED_COUNT, MOST_ATTESTED = 5, 500


def draw_held_out(files: list[Path], settings: BenchmarkSettings) -> Items:
    """Of each type, a random fifth of the phrases that are frequent enough for a steady vector."""
    store, random = TokenStore.open(files[0]), np.random.default_rng(settings.seed)
    phrases, types, functors = [], [], []
    for name, phrase_type in TYPES.items():
        seen = find_phrases(store, phrase_type)
        frequent = seen.words[seen.counts >= HELD_OUT_COUNT][:MAX_PHRASES]
        size = min(MOST_HELD_OUT, len(frequent) // ONE_IN)
        for ids in frequent[np.sort(random.choice(len(frequent), size, replace=False))]:
            phrases.append([store.words[at] for at in ids])
            types.append(name)
            functors.append((name, ids[phrase_type.functor]))
    if not phrases:
        raise UserError(
            f"The corpus '{settings.corpus}' has fewer than {ONE_IN} phrases of any type that are "
            f"seen {HELD_OUT_COUNT} times, so none can be held out. Give more text."
        )
    columns: dict[str, list[Any]] = {"phrase": phrases, "type": types}
    return Items(columns, distinct(*phrases), units=numbered(functors), subsets=types)


def draw_attested(folder: Path, settings: BenchmarkSettings) -> Items:
    """Two attested pairs at a time, and the two unattested ones that exchanging their nouns gives.

    So both classes have the same words, and nothing about a single word can tell them apart.
    """
    store, random = TokenStore.open(folder), np.random.default_rng(settings.seed)
    seen = find_phrases(store, ADJECTIVE_NOUN)
    taken = set(map(tuple, seen.words.tolist()))
    frequent = random.permutation(seen.words[seen.counts >= ATTESTED_COUNT]).tolist()
    pairs: list[tuple[int, int]] = []
    for (adjective, noun), (other, its_noun) in zip(frequent[::2], frequent[1::2], strict=False):
        crossed = (adjective, its_noun), (other, noun)
        if taken.isdisjoint(crossed) and len(pairs) < 2 * MOST_ATTESTED:
            taken.update(crossed)
            pairs += [(adjective, noun), (other, its_noun), *crossed]
    if not pairs:
        raise UserError(
            f"The corpus '{settings.corpus}' has too few adjective-noun pairs that are seen "
            f"{ATTESTED_COUNT} times to make unattested ones from. Give more text."
        )
    phrases = [[store.words[at] for at in pair] for pair in pairs]
    gold = [1, 1, 0, 0] * (len(pairs) // 4)
    columns: dict[str, list[Any]] = {
        "phrase": phrases,
        "type": [ADJECTIVE_NOUN.name] * len(pairs),
        "gold": gold,
    }
    return Items(columns, distinct(*phrases), units=[item // 4 for item in range(len(pairs))])
