"""Which column holds the words, which the labels, and which the ratings."""

import re
from collections import Counter
from dataclasses import dataclass

from lexprobe.data.cells import UNCALCULATED, hint
from lexprobe.data.layouts import Layout
from lexprobe.data.table import Column, Table, key
from lexprobe.runtime.errors import UserError, suggest
from lexprobe.study.ratings import RatingsSettings

WORD_NAMES = ("word", "words")
OTHER_WORD_NAMES = (
    *("concept", "item", "lemma", "stimulus", "term"),
    *("mot", "palabra", "palavra", "parola", "woord", "wort", "слово", "词", "词语", "単語"),
)
_LABEL_NAMES = {
    "category": ("category",),
    "cluster": ("cluster",),
    "word_class": ("word class", "pos", "part of speech"),
    "names_from": (),
}
_INDEX = re.compile(
    r"|#|x|1|unnamed:\d+|level0|row|(row|item|word|wd)?(no|nr|num|number|id|idx|index)|item"
)
# What R calls unnamed columns. `X1` is as likely to be an attribute.
_INDEX_IN_R = re.compile(r"(X|\.\.)\.\d+")
_COUNT = re.compile(r"n|n[ ._].*|.*[ ._]n|(participant|rater|subject)s?([ ._]?id)?", re.IGNORECASE)
# A leading `sem` is more often "semantic" than a standard error.
_SPREAD = re.compile(
    r"(?i:(.*[ ._(-])?(sd|std|stdev|stddev|se|standard[ ._](deviation|error))([ ._)].*)?)"
    r"|(?i:(.*[ ._(])?sem\)?)|.*[a-z](SD|Sd|Std|SEM?)|(SD|sd)[A-Z][a-z].*|SEM[ ._].*"
)
_NUMBER_WITH_MORE = re.compile(r"[-+−]?\d*[.,]?\d+\s*(%|\*+|±.*|\([\d.,\s]+\))")
_MAX_MARKS = 2  # kinds of text in a column of ratings, such as `-` and `?`


@dataclass(frozen=True)
class Roles:
    """`labels` is keyed by setting; `attributes` by the name that results use."""

    word: Column
    labels: dict[str, Column]
    attributes: dict[str, Column]


def assign_roles(table: Table, layout: Layout, settings: RatingsSettings) -> Roles:
    """Settings decide first, then the published layout, then the columns' names and content."""
    if not table.lines:
        raise UserError(f"{table.path} has a header but no rows. Add a row for each word.")
    known = layout.names_by_key()

    def chosen(name: str, setting: str) -> Column:
        exact = [column for column in table.columns if column.name == name]
        renamed = [c for c in table.columns if key(known.get(c.key, c.name)) == key(name)]
        found = exact or table.named(name) or renamed
        if not found:
            choices = [column.name for column in table.columns if column.name]
            raise UserError(
                f"{table.path} has no column '{name}' (setting `{setting}`). "
                f"{suggest(name, choices)}"
            )
        _refuse_twins(table, found)
        return found[0]

    ignored = {chosen(name, "ignore") for name in settings.ignore}
    asked = [chosen(name, "attributes") for name in settings.attributes or []]
    word = None if settings.word is None else chosen(settings.word, "word")
    labels = {}
    for setting, usual_names in _LABEL_NAMES.items():
        if (name := getattr(settings, setting)) is not None:
            labels[setting] = chosen(name, setting)
            continue
        names = [str(layout.defaults[setting])] if setting in layout.defaults else usual_names
        for column in table.named(*names)[:1]:
            # A `pos` of numbers may well be positivity, and fractions label nothing.
            is_rating = column.is_numeric and (column.key == "pos" or not _is_whole(column))
            if column.filled and not is_rating and column not in {*ignored, *asked, word}:
                labels[setting] = column

    free = [column for column in table.columns if column not in {*ignored, *labels.values()}]
    word = word or _word_column(table, layout, free)
    if word in asked:
        raise UserError(
            f"'{word.name}' holds the words of {table.path}: drop it from `attributes`."
        )
    columns = [column for column in asked if column not in ignored] or [
        column
        for column in free
        if column is not word
        and column.filled
        and (column.key in known or _holds_ratings(table, column, layout))
    ]
    if not columns:
        raise UserError(
            f"{table.path} has no column of numbers to predict; its columns are "
            f"{', '.join(column.label for column in table.columns)}. "
            f"Give each word's ratings as numbers, or set {hint('attributes', '[A,B]')}."
        )
    columns = list(dict.fromkeys(columns))
    attributes = {known.get(column.key, column.name): column for column in columns}
    for twin, count in Counter(key(known.get(c.key, c.name)) for c in columns).items():
        if count > 1:
            _refuse_twins(table, [c for c in columns if key(known.get(c.key, c.name)) == twin])
    return Roles(word, labels, attributes)


def is_bookkeeping(column: Column) -> bool:
    """Whether its name is that of an index, a count or a spread."""
    named_so = _COUNT.fullmatch(column.name) or _SPREAD.fullmatch(column.name)
    return bool(column.name and (named_so or _has_index_name(column)))


def _has_index_name(column: Column) -> bool:
    return bool(_INDEX.fullmatch(column.key) or _INDEX_IN_R.fullmatch(column.name))


def _word_column(table: Table, layout: Layout, free: list[Column]) -> Column:
    text = [column for column in free if any(column.cells) and not column.is_numeric]
    unindexed = [c for c in text if not (c.name and _has_index_name(c))] or text
    preferences = [
        [
            column
            for column in table.named(str(layout.defaults.get("word", "word")))
            if column in free
        ],
        [column for column in table.named(*WORD_NAMES) if column in free],
        [column for column in table.named(*OTHER_WORD_NAMES) if column in text],
        # Labels repeat from row to row; words hardly do.
        [column for column in unindexed if len(set(column.filled)) > 0.9 * len(column.cells)],
        unindexed,
    ]
    candidates = next(filter(None, preferences), [])
    if len(candidates) == 1:
        return candidates[0]
    if len({column.key for column in candidates}) == 1:
        _refuse_twins(table, candidates)
    listed = ", ".join(f"'{column.label}'" for column in candidates or table.columns)
    raise UserError(
        f"{table.path}: which of the columns {listed} holds the words? Set {hint('word', 'NAME')}."
    )


def _holds_ratings(table: Table, column: Column, layout: Layout) -> bool:
    if layout.is_other(column.key) or _SPREAD.fullmatch(column.name):
        return False
    if not (column.is_numeric or _looks_like_ratings(column)):
        return False
    is_unique = len(set(column.numbers)) == len(column.numbers)
    is_index = is_unique and _has_index_name(column)
    if _is_whole(column) and (is_index or _COUNT.fullmatch(column.name)):
        return False
    if not column.name:
        raise UserError(
            f"{table.path}: column {column.position} has numbers but no name. "
            f"Name it in the header, or set {hint('attributes', '[A,B]')}."
        )
    return True


def _looks_like_ratings(column: Column) -> bool:
    """Numbers among marks for "not rated", or with more in their cells, as in `4.5 (1.2)`.

    Such a column is taken, so that its first text is refused and no attribute goes missing.
    """
    if UNCALCULATED in column.filled:
        return True
    numbers = set(column.numbers)
    if len(numbers) > 1 and len(set(column.filled) - numbers) <= _MAX_MARKS:
        return True
    n_more = sum(_NUMBER_WITH_MORE.fullmatch(cell) is not None for cell in column.filled)
    return len(column.filled) <= 2 * (len(column.numbers) + n_more)


def _is_whole(column: Column) -> bool:
    return all(re.fullmatch(r"\d+([.,]0)?", cell) for cell in column.numbers)


def _refuse_twins(table: Table, columns: list[Column]) -> None:
    if len(columns) > 1:
        first, second = columns[:2]
        raise UserError(
            f"{table.path}: columns {first.position} and {second.position} are both called "
            f"'{first.name}'. Rename or remove one of them."
        )
