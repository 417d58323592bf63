"""Tables with a row per rater or per rating, and their means."""

from collections import Counter
from dataclasses import replace

import numpy as np

from lexprobe.data.norms.roles import RATER, spelt
from lexprobe.data.ratings import Ratings
from lexprobe.data.sheets.cells import check_size
from lexprobe.data.sheets.table import Column, Table
from lexprobe.runtime.errors import UserError, hint
from lexprobe.study.ratings import RatingsSettings

_MOST_SENSES = 5  # to a word, on average


def repeats(n_rows: int, n_items: int) -> bool:
    """Whether items have several rows as a rule. A published table may repeat a few."""
    return n_rows > 1.5 * n_items


def rater_columns(table: Table, word: Column) -> list[Column]:
    """Where words repeat: the raters' ids, and what goes with an id, such as age or group."""
    n_words = len(set(word.cells))
    if not repeats(len(word.cells), n_words):
        return []

    def is_id(column: Column) -> bool:
        n_ids, pairs = len(set(column.cells)), Counter(zip(word.cells, column.cells, strict=True))
        # Each word meets each id equally often, as it does not meet each point of a scale.
        is_even = n_words > 4 and len(pairs) == n_words * n_ids and len({*pairs.values()}) == 1
        is_named = bool(RATER.search(spelt(column.name)))
        return 1 < n_ids <= len(word.cells) / 2 and (is_named or (is_even and column.is_whole))

    ids = [column for column in table.columns if column is not word and is_id(column)]
    return [c for c in table.columns if any(_n_pairs(i, c) == len(set(i.cells)) for i in ids)]


def ask_about_rows(
    table: Table,
    word: Column,
    rated: list[Column],
    of_raters: list[Column],
    settings: RatingsSettings,
) -> bool:
    """Whether to average each word's rows. Stops if they seem to be raters and no setting tells."""
    n_words, n_rows = len(set(word.cells)), len(word.cells)
    if settings.average is not None or not repeats(n_rows, n_words) or n_words == 1:
        return bool(settings.average)
    texts = [c for c in table.columns if not c.is_numeric and c not in (word, *of_raters)]
    naming = [c for c in texts if 2 * len(set(c.cells)) <= _n_pairs(word, c) > n_words]
    naming = sorted(naming, key=lambda c: len(set(c.cells))) if len(rated) == 1 else []
    if not (
        of_raters
        or naming
        or n_rows > _MOST_SENSES * n_words
        or all(column.is_whole for column in rated)
    ):
        return False  # means that differ by sense or context
    if settings.attributes and not naming:
        return True
    attributes = hint("attributes", [column.label for column in rated])
    fix = f"To average each word's rows, name the columns of ratings: {attributes}."
    if naming:
        fix = (
            f"If '{naming[0].label}' names the attribute, set {hint('names_from', naming[0].label)}"
            f". If all rows rate the same thing, set {hint('average', True)}."
        )
    raise UserError(
        f"{table.path} has {n_rows:,} rows for {n_words:,} words, as if it had a row per rater or "
        f"per rating. Its columns are {', '.join(c.label for c in table.columns)}. {fix} If the "
        f"rows are senses of a word, set {hint('average', False)}."
    )


def averaged(long: Ratings, table: Table, names: list[str] | None, absent: float) -> Ratings:
    """A row per word. With `names`, row i of `long` rates the one attribute `names[i]`."""
    if names and len(long.attributes) > 1:
        fix = hint("attributes", long.attributes[-1:])
        raise UserError(f"With `names_from`, one column of {table.path} holds the ratings: {fix}.")
    if names and "" in names:
        raise UserError(f"{table.where(names.index(''))} names no attribute. Add one.")
    words = {word: at for at, word in enumerate(dict.fromkeys(long.words))}
    attributes = {name: at for at, name in enumerate(dict.fromkeys(names or long.attributes))}
    check_size(table.path, n_cells=len(words) * len(attributes))
    at_word = np.array([words[word] for word in long.words])
    rows, columns = np.nonzero(~np.isnan(long.values))
    values = long.values[rows, columns]
    places = (
        at_word[rows],
        np.array([attributes[name] for name in names])[rows] if names else columns,
    )
    sums, counts, squares = np.zeros((3, len(words), len(attributes)))
    np.add.at(sums, places, values)
    np.add.at(counts, places, 1)
    means = np.divide(sums, counts, out=np.full_like(sums, absent), where=counts > 0)
    np.add.at(squares, places, (values - means[places]) ** 2)
    spreads = np.sqrt(squares / np.where(counts > 1, counts - 1, np.nan))
    has_raters = np.median(counts[counts > 0]) > 1
    return replace(
        long.take(np.unique(at_word, return_index=True)[1].tolist()),
        attributes=list(attributes),
        values=means,
        spreads=dict(zip(attributes, spreads.T, strict=True)) if has_raters else {},
        counts=dict(zip(attributes, counts.T, strict=True)) if has_raters else {},
    )


def _n_pairs(first: Column, second: Column) -> int:
    return len(set(zip(first.cells, second.cells, strict=True)))
