"""Broadening and narrowing, by the spread of a word's context vectors (Sagi et al., 2009).

The spread is 1 − the mean cosine over pairs of occurrences. Pairs from one text are left out, as
they are alike for other reasons: texts are dealt into groups, and with S_g the sum of a group's
unit context vectors and S their total, the cosines of all pairs from different groups add up to
Σ S_g · (S − S_g). That takes linear time, and its mean does not depend on how many occurrences
there are. Its variance comes from leaving out one group at a time.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from lexprobe.compose.mixtures import frequency_weights
from lexprobe.corpus.store import TokenStore
from lexprobe.kernels.jit import kernel
from lexprobe.runtime.arrays import Float32s, Floats, Int32s, Ints
from lexprobe.runtime.threads import map_parts, serial_libraries
from lexprobe.spaces.space import Space
from lexprobe.stats.groups import assign_folds
from lexprobe.study.change import Comparison, Unit
from lexprobe.tasks.change.align import centred, counts_in, rows_in
from lexprobe.tasks.texts.text_units import flag_of, unit_ends

N_GROUPS, FEWEST_GROUPS = 64, 4
_WORDS_PER_PART = 64


class Spreads(NamedTuple):
    """For each word. All but `n` are NaN for one that occurs in too few texts."""

    spread: Floats
    variance: Floats
    df: Floats
    n: Ints


def context_terms(shared: Space) -> Float32s:
    """What each word adds to a context vector. Contexts at random then have cosines near 0."""
    counts = counts_in(shared, shared.words)
    weights = frequency_weights(counts / counts.sum())
    vectors = centred(shared, np.arange(len(counts)), counts * weights)
    return vectors * weights.astype(np.float32)[:, None]


def spreads(
    store: TokenStore,
    shared: Space,
    words: Sequence[str],
    unit: Unit,
    settings: Comparison,
    *,
    threads: int,
) -> Spreads:
    """The spread of `words`, which are in the store's vocabulary, in the space `shared`."""
    row_of_id = rows_in(shared, [*store.words, *store.rare_words]).astype(np.int32)
    id_of_word = {word: number for number, word in enumerate(store.words)}
    targets = np.array([id_of_word[word] for word in words], np.int64)
    place_of_id = np.full(len(row_of_id), -1, np.int32)
    place_of_id[targets] = np.arange(len(targets))
    counts = store.counts[targets]
    starts = np.concatenate([[0], np.cumsum(np.minimum(counts, settings.max_occurrences))])
    positions = _evenly_spaced(store.ids, place_of_id, counts, starts)

    ends = unit_ends(store, unit)
    group_of_unit = assign_folds(np.arange(len(ends)), N_GROUPS, settings.seed)
    groups = group_of_unit[np.searchsorted(ends, positions, side="right")]
    terms, stop = context_terms(shared), store.stop | flag_of(unit)

    def of_part(first: int) -> tuple[Floats, Floats]:
        own = starts[first : first + _WORDS_PER_PART + 1]
        window = settings.context_window
        return _sum_cosines(store.ids, row_of_id, terms, window, stop, own, positions, groups)

    with serial_libraries():
        parts = map_parts(of_part, range(0, len(words), _WORDS_PER_PART), threads)
    return _jackknife(*map(np.concatenate, zip(*parts, strict=True)))


def broadening(a: Spreads, b: Spreads, confidence: float) -> dict[str, Floats]:
    """The spread in b less that in a, with Welch's interval and two-sided p."""
    difference, variance = b.spread - a.spread, a.variance + b.variance
    variance[variance == 0] = np.nan

    def welch_df(of_a: Floats, of_b: Floats) -> Floats:
        return (of_a + of_b) ** 2 / (of_a**2 / a.df + of_b**2 / b.df)

    # Few texts that agree by luck would otherwise borrow the other side's degrees of freedom.
    by_texts = welch_df(1 / (a.df + 1), 1 / (b.df + 1))
    df = np.minimum(welch_df(a.variance / variance, b.variance / variance), by_texts)
    reach = np.sqrt(variance) * stdtrit(df, (1 + confidence) / 2)
    p = 2 * stdtr(df, -np.abs(difference) / np.sqrt(variance))
    return {"broadening": difference, "low": difference - reach, "high": difference + reach, "p": p}


def _jackknife(cosines: Floats, sizes: Floats) -> Spreads:
    """Both are (words, groups): the sum of a group's cosines with other groups, and its size."""
    n, filled = sizes.sum(axis=1), sizes > 0
    n_groups = np.where(filled.sum(axis=1) >= FEWEST_GROUPS, filled.sum(axis=1), np.nan)
    pairs = sizes * (n[:, None] - sizes)
    all_cosines, all_pairs = cosines.sum(axis=1), pairs.sum(axis=1)
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = np.where(np.isnan(n_groups), np.nan, all_cosines / all_pairs)
        without = (all_cosines[:, None] - 2 * cosines) / (all_pairs[:, None] - 2 * pairs)
        variance = np.square(without - mean[:, None]).sum(axis=1) * (n_groups - 1) / n_groups
        df = np.maximum(n**2 / np.square(sizes).sum(axis=1) - 1, 1)
    return Spreads(1 - mean, variance, df, n.astype(np.int64))


@kernel
def _evenly_spaced(ids: Int32s, place_of_id: Int32s, counts: Ints, starts: Ints) -> Ints:
    positions = np.empty(starts[-1], np.int64)
    cursors, credit = starts[:-1].copy(), np.zeros(len(counts), np.int64)
    for position in range(len(ids)):
        if ids[position] >= 0 and place_of_id[ids[position]] >= 0:
            place = place_of_id[ids[position]]
            credit[place] += starts[place + 1] - starts[place]
            if credit[place] >= counts[place]:
                credit[place] -= counts[place]
                positions[cursors[place]] = position
                cursors[place] += 1
    return positions


@kernel
def _sum_cosines(
    ids: Int32s,
    row_of_id: Int32s,
    terms: Float32s,
    window: int,
    stop: int,
    starts: Ints,
    positions: Ints,
    groups: Ints,
) -> tuple[Floats, Floats]:
    n_words, dim = len(starts) - 1, terms.shape[1]
    cosines, sizes = np.zeros((n_words, N_GROUPS)), np.zeros((n_words, N_GROUPS))
    context = np.empty(dim, np.float32)
    for word in range(n_words):
        sums, total = np.zeros((N_GROUPS, dim)), np.zeros(dim)
        for occurrence in range(starts[word], starts[word + 1]):
            centre = positions[occurrence]
            for k in range(dim):
                context[k] = 0
            for direction in (-1, 1):
                position, n_seen = centre + direction, 0
                while n_seen < window and 0 <= position < len(ids):
                    entry = ids[position]
                    position += direction
                    if entry < 0:
                        if -entry & stop:
                            break
                    elif row_of_id[entry] >= 0 and entry != ids[centre]:
                        n_seen += 1
                        term = terms[row_of_id[entry]]
                        for k in range(dim):
                            context[k] += term[k]
            square = np.dot(context, context)
            if square > 0:
                scale, own = 1 / np.sqrt(np.float64(square)), sums[groups[occurrence]]
                sizes[word, groups[occurrence]] += 1
                for k in range(dim):
                    own[k] += scale * context[k]
                    total[k] += scale * context[k]
        for group in range(N_GROUPS):
            cosines[word, group] = np.dot(sums[group], total) - np.dot(sums[group], sums[group])
    return cosines, sizes
