"""Readers of the items on colour: typical colours of things, and literal or non-literal phrases."""

from pathlib import Path

from lexprobe.data.items.records import Part, read_records, read_table, records_of, spare_columns
from lexprobe.data.load_ratings import load_ratings
from lexprobe.data.sheets.table import key
from lexprobe.runtime.errors import UserError
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.study.ratings import RatingsSettings

BASIC_COLOURS = (
    *("black", "blue", "brown", "green", "grey", "orange"),
    *("pink", "purple", "red", "white", "yellow"),
)
MAX_COLOURS = 100

_NOUN = Part("noun", ("word", "object", "concept", "thing"))
_COLOUR = Part("colour", ("color", "typical colour", "typical color", "adjective", "adj"))
_PHRASE = Part("phrase")
_LABEL = Part("label", ("literal", "is literal", "use", "usage"))
_IS_LITERAL = {
    **dict.fromkeys(["literal", "lit", "l", "yes", "true", "1"], True),
    **dict.fromkeys(["nonliteral", "figurative", "nl", "no", "false", "0"], False),
}


def mcrae_colours(path: Path) -> list[tuple[str, str]]:
    """Each concept of which one basic colour was listed more often than any other colouring."""
    norms = load_ratings(RatingsSettings(path=path, min_words=1))
    others = ["is_silver", "is_gold", "is_beige", "is_colourful", "different_colours"]
    features = [f"is_{colour}" for colour in BASIC_COLOURS] + others
    counts = norms.values[:, [norms.attributes.index(feature) for feature in features]]
    items = []
    for word, own in zip(norms.words, counts, strict=True):
        is_clear = (own == own.max()).sum() == 1 and own.argmax() < len(BASIC_COLOURS)
        # A tagged sense, such as `mouse_(computer)`, has no vector of its own.
        if is_clear and "(" not in word:
            items.append((word, BASIC_COLOURS[own.argmax()]))
    return items


def own_colours(path: Path, settings: BenchmarkSettings) -> list[tuple[str, str]]:
    records = read_records(path, settings, [_NOUN, _COLOUR])
    colours = [colour.lower() for colour in records.words("colour")]
    if (found := len(set(colours))) > MAX_COLOURS:
        raise UserError(
            f"{path} gives {found:,} different colours, such as '{colours[0]}', and the limit is "
            f"{MAX_COLOURS}. Give a noun and its typical colour in each row, headed `noun,colour`."
        )
    return list(zip(records.words("noun"), colours, strict=True))


def colour_phrases(path: Path, settings: BenchmarkSettings) -> list[tuple[str, str, bool]]:
    """Each colour term, its noun, and whether the noun has that colour."""
    apart, joined = [_COLOUR, _NOUN, _LABEL], [_PHRASE, _LABEL]
    table = read_table(path, settings, [*apart, _PHRASE])
    is_joined = "phrase" in settings.columns or (
        _NOUN.column_in(table) is None and (table.named("phrase") or len(spare_columns(table)) == 2)
    )
    records = records_of(table, settings, joined if is_joined else apart)
    if is_joined:
        pairs = [phrase.split() for phrase in records.words("phrase")]
    else:
        pairs = list(map(list, zip(records.words("colour"), records.words("noun"), strict=True)))
    items = []
    for row, (pair, label) in enumerate(zip(pairs, records.text("label"), strict=True)):
        if len(pair) != 2:
            raise UserError(
                f"{records.where(row)}: '{' '.join(pair)}' is not a colour term and a noun. Give "
                "two words, or the columns `colour` and `noun`."
            )
        spelling = key(label.removesuffix(".0")) if label != "-1" else "0"
        if spelling not in _IS_LITERAL:
            raise UserError(
                f"{records.where(row)}: the label '{label}' is neither `literal` (or 1) nor "
                "`non-literal` (or 0). Correct it."
            )
        items.append((pair[0], pair[1], _IS_LITERAL[spelling]))
    if (found := len({colour for colour, *_ in items})) > MAX_COLOURS:
        raise UserError(
            f"{path} gives {found:,} different colour terms, such as '{items[0][0]}', and the "
            f"limit is {MAX_COLOURS}. Head the columns `colour,noun,label`."
        )
    if len({is_literal for *_, is_literal in items}) == 1:
        raise UserError(f"{path} has phrases of one label only. Give literal and non-literal ones.")
    return items
