"""Dependencies as contexts: the word at a link's other end, with or without the link's name.

A parse gives each token its head. A token's dependents are found by a short search, between
bounds that are kept for every few tokens, so no list of the corpus's links is ever held.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexprobe.corpus.annotation import Parses
from lexprobe.corpus.store import TokenStore
from lexprobe.kernels.jit import lean_kernel
from lexprobe.kernels.simd import prefetch
from lexprobe.runtime.arrays import Bytes, Int32s, Ints
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.threads import stream_parts
from lexprobe.spaces.counts.row import OCCURRENCES_AHEAD, Columns, Row, add
from lexprobe.study.contexts import Contexts

TOKENS_PER_CHUNK = 1 << 21
_STRIDE = 8
_FOLLOWED, _TAKES_PREPOSITION, _IS_PREPOSITION = 1, 2, 4

Tally = tuple[Ints, Ints]  # keys in order, and how often each was seen


class Links(NamedTuple):
    """`roles` has the flags above for each relation.

    The dependents of the `_STRIDE` tokens from `start` lie from `start + reach[n, 0]` to before
    `start + reach[n, 1]`, where n is `start // _STRIDE`. Linked contexts have `keys`: the `_key`
    of each column, in order, with those of word w from `key_starts[w]` on.
    """

    ids: Int32s
    n_words: int
    heads: Int32s
    relations: NDArray[np.uint16]
    roles: Bytes
    reach: Int32s
    keys: Ints
    key_starts: Ints


def link_columns(store: TokenStore, contexts: Contexts, parses: Parses, threads: int) -> Columns:
    n_words, none = len(store.words), np.empty(0, dtype=np.int64)
    roles = _roles(parses.names, contexts)
    reach = np.full((len(store.ids) // _STRIDE + 1, 2), [_STRIDE, 0], dtype=np.int32)
    links = Links(store.ids, n_words, parses.heads, parses.relations, roles, reach, none, none)
    _find_reach(links)
    if contexts.kind == "filtered":
        return Columns(n_words, store.words.copy, links)

    keys, counts = _tally_keys(links, threads)
    if len(keys) and counts.max() < contexts.min_count:
        raise UserError(
            f"min_context_count is {contexts.min_count}, but the corpus's commonest linked context "
            f"has a count of {counts.max()}. Lower min_context_count, or give more text."
        )
    keys = keys[counts >= contexts.min_count]
    fields = np.unravel_index(keys, (n_words, n_words + 1, len(roles), 2))
    key_starts = np.searchsorted(fields[0], np.arange(n_words + 1))

    def labels() -> list[str]:
        words, prepositions = store.words, ["", *(f":{word}" for word in store.words)]
        return [
            f"{parses.names[relation]}{prepositions[preposition]}{'-of' * is_head}:{words[word]}"
            for word, preposition, relation, is_head in np.transpose(fields).tolist()
        ]

    return Columns(len(keys), labels, links._replace(keys=keys, key_starts=key_starts))


def _roles(names: list[str], contexts: Contexts) -> Bytes:
    def covers(wanted: str, name: str) -> bool:
        return f"{name}:".lower().startswith(f"{wanted}:")

    # A corpus may well lack `iobj`, but a subtype that it lacks is likely to be a slip.
    missing = [one for one in contexts.relations if not any(covers(one, name) for name in names)]
    if len(missing) < len(contexts.relations):
        missing = [one for one in missing if ":" in one]
    if missing:
        raise UserError(
            f"relations: the corpus's parses have no '{missing[0]}'. "
            f"Choose from: {', '.join(sorted(filter(None, names)))}."
        )

    def role(name: str) -> int:
        followed = any(covers(wanted, name) for wanted in contexts.relations)
        oblique = covers("obl", name) or (covers("nmod", name) and name != "nmod:poss")
        return (
            followed * _FOLLOWED + oblique * _TAKES_PREPOSITION + (name == "case") * _IS_PREPOSITION
        )

    return np.array([*map(role, names)], dtype=np.uint8)


def _tally_keys(links: Links, threads: int) -> Tally:
    def tally_from(start: int) -> Tally:
        stop = min(start + TOKENS_PER_CHUNK, len(links.ids))
        keys = np.empty(2 * (stop - start), dtype=np.int64)
        return np.unique(keys[: _list_keys(links, start, stop, keys)], return_counts=True)

    tallies: list[Tally] = []
    for tally in stream_parts(tally_from, range(0, len(links.ids), TOKENS_PER_CHUNK), threads):
        tallies.append(tally)
        # Merging each time would make the cost grow with the square of the corpus.
        if sum(len(keys) for keys, _ in tallies) > 3 * len(tallies[0][0]):
            tallies = [_merged(tallies)]
    return _merged(tallies)


def _merged(tallies: list[Tally]) -> Tally:
    keys, counts = map(np.concatenate, zip(*tallies, strict=True))
    order = np.argsort(keys, kind="stable")
    firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    return keys[order[firsts]], np.add.reduceat(counts[order], firsts)


@lean_kernel
def _head(links: Links, position: int, roles: int) -> int:
    """Where the token's head is, or -1 unless it has one by a relation with one of `roles`."""
    offset = links.heads[np.uint64(position)]
    if offset and links.roles[links.relations[np.uint64(position)]] & roles:
        return position + int(offset) if 0 <= position + offset < len(links.ids) else -1
    return -1


@lean_kernel
def _find_reach(links: Links) -> None:
    for position in range(len(links.ids)):
        head = _head(links, position, _FOLLOWED | _IS_PREPOSITION)
        if head >= 0:
            n = head // _STRIDE
            links.reach[n, 0] = min(links.reach[n, 0], position - _STRIDE * n)
            links.reach[n, 1] = position - _STRIDE * n + 1


@lean_kernel
def _search_bounds(links: Links, head: int) -> tuple[int, int]:
    n = head // _STRIDE
    return _STRIDE * n + links.reach[n, 0], _STRIDE * n + links.reach[n, 1]


@lean_kernel
def _link_name(links: Links, dependent: int) -> int:
    """The relation of `dependent` to its head, with its first preposition, as one number."""
    relation = np.int64(links.relations[dependent])
    if links.roles[relation] & _TAKES_PREPOSITION:
        low, high = _search_bounds(links, dependent)
        for position in range(low, high):
            if (
                position + links.heads[np.uint64(position)] == dependent
                and _head(links, position, _IS_PREPOSITION) == dependent
                and 0 <= links.ids[position] < links.n_words
            ):
                return int((links.ids[position] + 1) * len(links.roles) + relation)
    return int(relation)


@lean_kernel
def _key(links: Links, word: int, name: int, is_head: bool) -> int:
    """The context's word, preposition (0 for none), relation and end of the link as one number."""
    return 2 * (word * (links.n_words + 1) * len(links.roles) + name) + is_head


@lean_kernel
def _list_keys(links: Links, start: int, stop: int, keys: Ints) -> int:
    n_keys = 0
    for dependent in range(start, stop):
        head = _head(links, dependent, _FOLLOWED)
        if head >= 0:
            word, head_word = links.ids[dependent], links.ids[head]
            if 0 <= word < links.n_words and 0 <= head_word < links.n_words:
                name = _link_name(links, dependent)
                keys[n_keys] = _key(links, word, name, False)
                keys[n_keys + 1] = _key(links, head_word, name, True)
                n_keys += 2
    return n_keys


@lean_kernel
def add_links(links: Links, positions: Ints, first: int, stop: int, row: Row) -> int:
    n_added = 0
    for occurrence in range(first, stop):
        ahead = positions[min(occurrence + OCCURRENCES_AHEAD, len(positions) - 1), 0]
        for offset in (-8, 8):
            prefetch(links.ids, ahead + offset)
            prefetch(links.heads, ahead + offset)
        prefetch(links.relations, ahead)
        prefetch(links.reach, ahead // _STRIDE * 2)
        own = positions[occurrence]
        for nth, token in enumerate(own):
            if nth and token == own[nth - 1]:
                continue
            head = _head(links, token, _FOLLOWED)
            if head >= 0:
                n_added += _add_link(links, own, head, token, row)
            low, high = _search_bounds(links, token)
            for other in range(low, high):
                if (
                    other + links.heads[np.uint64(other)] == token
                    and _head(links, other, _FOLLOWED) == token
                ):
                    n_added += _add_link(links, own, other, other, row)
    return n_added


@lean_kernel
def _add_link(links: Links, own: Ints, context: int, dependent: int, row: Row) -> bool:
    """Add the token at `context`, which is either the link's `dependent` or that one's head."""
    word = int(np.int64(links.ids[context]))
    if not 0 <= word < links.n_words:
        return False
    for token in own:
        if token == context:
            return False
    column = word
    if len(links.key_starts):
        key = _key(links, word, _link_name(links, dependent), context != dependent)
        column = links.key_starts[word]
        n_left = links.key_starts[word + 1] - column
        while n_left > 1:  # a binary search with no branch to mispredict
            half = n_left >> 1
            column += half * (links.keys[np.uint64(column + half)] <= key)
            n_left -= half
        if n_left == 0 or links.keys[column] != key:
            return False
    add(row, column, 1.0)
    return True
