"""The control of semantic change: both corpora pooled, dealt out at random, and trained on."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexprobe.corpus.annotation import Annotation, Parses
from lexprobe.corpus.store import TokenStore
from lexprobe.runtime.arrays import Bools, Int32s, Ints
from lexprobe.runtime.files import write_words
from lexprobe.runtime.scratch import scratch_folder
from lexprobe.spaces.space import Space
from lexprobe.spaces.sparse.rows import mapped
from lexprobe.spaces.train import train_space
from lexprobe.study.change import Control
from lexprobe.study.models import ModelSettings
from lexprobe.tasks.texts.text_units import choose_unit, chunks, unit_ends


def can_deal(stores: Sequence[TokenStore], control: Control) -> bool:
    return control.split is None or choose_unit(stores, control.unit) is not None


def train_if_dealt(
    stores: Sequence[Path], control: Control, model: ModelSettings, out: Path, threads: int
) -> None:
    """A study plans its controls before its texts are counted, so `out` may stay empty."""
    opened = [*map(TokenStore.open, stores)]
    if can_deal(opened, control):
        train_control(opened, control, model, out, threads=threads)
    else:
        out.mkdir(parents=True, exist_ok=True)


def train_control(
    stores: Sequence[TokenStore], control: Control, model: ModelSettings, out: Path, *, threads: int
) -> Space:
    out.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(out.parent) as folder:
        return train_space(control_store(stores, control, folder), model, out, threads=threads)


def control_store(stores: Sequence[TokenStore], control: Control, folder: Path) -> TokenStore:
    """The control's share of the two stores, in their order. Its arrays are kept in `folder`."""
    shares = _shares(stores, control)
    names, name_of_id = _union([*store.words, *store.rare_words] for store in stores)
    counts = np.zeros(len(names), np.int64)
    for share, numbers in zip(shares, name_of_id, strict=True):
        for ids in share.ids():
            counts += np.bincount(numbers[ids[ids >= 0]], minlength=len(names))
    ranked = np.argsort(-counts, kind="stable")
    rank_of_name = np.argsort(ranked).astype(np.int32)
    n_words = int(np.sum(counts >= control.min_count))

    def renumbered() -> Iterator[Int32s]:
        for share, numbers in zip(shares, name_of_id, strict=True):
            new_ids = rank_of_name[numbers]
            for ids in share.ids():
                yield np.where(ids < 0, ids, new_ids[np.maximum(ids, 0)])

    present = [names[number] for number in ranked[: np.count_nonzero(counts)]]
    write_words(folder / "rare.txt", present[n_words:])
    origin = [*(store.meta["digest"] for store in stores), control.model_dump_json()]
    digest = hashlib.sha256(ascii(origin).encode()).hexdigest()
    return TokenStore(
        folder,
        _joined(folder / "ids", renumbered(), np.int32),
        present[:n_words],
        counts[ranked[:n_words]],
        {**stores[0].meta, "n_tokens": int(counts.sum()), "digest": digest},
        _annotation(shares, folder),
    )


def deal(sizes: Ints, target: int, rng: np.random.Generator) -> Bools:
    """Units drawn at random until their sizes come as near as they can to `target`."""
    order = rng.permutation(len(sizes))
    n_drawn = 1 + int(np.abs(np.cumsum(sizes[order[:-1]]) - target).argmin())
    drawn = np.zeros(len(sizes), np.bool_)
    drawn[order[:n_drawn]] = True
    return drawn


class _Share:
    """The units of one store that are `kept`."""

    def __init__(self, store: TokenStore, ends: Ints, kept: Bools) -> None:
        self.store, self._ends, self._kept = store, ends, kept
        # What ends in the units that are dropped, such as a document, ends after the unit before.
        flags, places = np.maximum(-store.ids[ends - 1], 0), np.flatnonzero(kept)
        merged = np.bitwise_or.reduceat(flags, places) if len(places) else flags[:0]
        self._breaks_at, self._breaks = ends[places][merged > 0] - 1, -merged[merged > 0]

    def ids(self) -> Iterator[Int32s]:
        for chunk in chunks(self.store):
            ids = self.store.ids[chunk].copy()
            here = slice(*np.searchsorted(self._breaks_at, [chunk.start, chunk.stop]))
            ids[self._breaks_at[here] - chunk.start] = self._breaks[here]
            yield ids[self._mask(chunk)]

    def of(self, array: NDArray[Any]) -> Iterator[NDArray[Any]]:
        return (array[chunk][self._mask(chunk)] for chunk in chunks(self.store))

    def _mask(self, chunk: slice) -> Bools:
        first, last = np.searchsorted(self._ends, [chunk.start, chunk.stop - 1], side="right")
        lengths = np.diff(self._ends[first:last], prepend=chunk.start, append=chunk.stop)
        return np.repeat(self._kept[first : last + 1], lengths)


def _shares(stores: Sequence[TokenStore], control: Control) -> list[_Share]:
    if control.split is None:
        return [_Share(store, np.array([len(store.ids)]), np.array([True])) for store in stores]
    # Each side gets its due of each corpus. If one got more of a, a word that has changed would
    # differ between the sides too, and its control would hide it.
    rng, shares = np.random.default_rng([control.seed, control.split]), []
    wanted, n_left = len(stores[0].ids), sum(len(store.ids) for store in stores)
    for store in stores:
        ends = unit_ends(store, control.unit or "document")
        sizes = np.diff(ends, prepend=0)
        in_a = deal(sizes, wanted * len(store.ids) // n_left, rng)
        wanted, n_left = wanted - int(sizes[in_a].sum()), n_left - len(store.ids)
        shares.append(_Share(store, ends, in_a if control.side == "a" else ~in_a))
    return shares


def _annotation(shares: list[_Share], folder: Path) -> Annotation | None:
    """As much as both stores have."""
    tagged = [(share, found) for share in shares if (found := share.store.annotation)]
    if len(tagged) < len(shares):
        return None
    tags = _joined(folder / "tags", (p for s, own in tagged for p in s.of(own.tags)), np.uint8)
    parsed = [(share, found.parses) for share, found in tagged if found.parses]
    if len(parsed) < len(shares):
        return Annotation(tags, None)
    heads = _joined(folder / "heads", (p for s, own in parsed for p in s.of(own.heads)), np.int32)
    names, numbers = _union(own.names for _, own in parsed)
    relations = (
        new[piece]
        for (share, own), new in zip(parsed, numbers, strict=True)
        for piece in share.of(own.relations)
    )
    return Annotation(tags, Parses(heads, _joined(folder / "links", relations, np.uint16), names))


def _union(lists: Iterable[list[str]]) -> tuple[list[str], list[Ints]]:
    """All the names, and where those of each list stand among them."""
    places: dict[str, int] = {}
    numbers = [[places.setdefault(name, len(places)) for name in names] for names in lists]
    return list(places), [np.array(own, np.int64) for own in numbers]


def _joined(path: Path, pieces: Iterable[NDArray[Any]], dtype: Any) -> NDArray[Any]:
    with path.open("wb") as file:
        for piece in pieces:
            file.write(piece.astype(dtype, copy=False).data)
    return mapped(path, dtype)
