"""Files of rated phrases, and of rated pairs of phrases."""

from collections.abc import Iterator
from pathlib import Path

from lexprobe.compose.phrases import phrase_types as types
from lexprobe.data.items.records import Part, Records, names_of, records_of
from lexprobe.data.sheets.reader import MAX_ROWS_ABOVE_HEADER, as_table, read_sheet
from lexprobe.data.sheets.table import key
from lexprobe.runtime.errors import UserError
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.tasks.benchmarks.items import Items, distinct, linked, mean_ratings, numbered

Words = tuple[str, ...]
Parts = list[Part]

_SCORE = Part("score", ("rating", "input", "similarity", "acceptability", "mean"), number=True)
_TYPE = Part("type", ("phrase type",), optional=True)
_PHRASE_PAIRS = [
    Part("phrase1", ("first", "phrase a")),
    Part("phrase2", ("second", "phrase b")),
    *(_SCORE, _TYPE),
]
_FOUR_WORDS = [*map(Part, ("s1lemma1", "s1lemma2", "s2lemma1", "s2lemma2")), _SCORE, _TYPE]
_LANDMARKS = [
    *(Part("verb"), Part("landmark"), Part("subject", ("noun",))),
    *(Part("object", optional=True), _SCORE),
]
_LABEL = Part("score", (*_SCORE.aliases, "acceptable", "attested", "label"), number=True)
_PHRASES = [Part("phrase"), _LABEL, _TYPE]
_TWO_WORDS = [Part("adjective", ("adj",)), Part("noun"), _LABEL]

# Mitchell and Lapata's names.
_OBJECT_FIRST = "verbobjects"
_TYPE_NAMES = {
    **{key(name): name for name in (*types.TYPES, types.OTHER)},
    "adjectivenouns": types.ADJECTIVE_NOUN.name,
    "compoundnouns": types.NOUN_NOUN.name,
    _OBJECT_FIRST: types.VERB_OBJECT.name,
}


def read_pairs(files: list[Path], settings: BenchmarkSettings) -> Items:
    """Rows that give the same pair, in the same order, are several ratings of one item."""
    records = _read(files[0], settings, _PHRASE_PAIRS, _FOUR_WORDS, _LANDMARKS)
    ratings: dict[tuple[str, Words, Words], list[float]] = {}
    scores = records.numbers("score")
    given = list(_pairs(records))
    spelt = _one_spelling([words for _, *both in given for words in both])
    for row, (name, first, second) in enumerate(given):
        shorter, longer = sorted([first, second], key=len)
        name = _checked(records, row, name, longer)
        _checked(records, row, name, shorter)
        ratings.setdefault((name, spelt[first], spelt[second]), []).append(scores[row])
    names, firsts, seconds = map(list, zip(*ratings, strict=True))
    # Phrases with one head, such as all that try a verb in its senses, are not independent.
    heads = [[*map(_head, names, side, strict=True)] for side in (firsts, seconds)]
    columns = {"phrase": [*map(list, firsts)], "other": [*map(list, seconds)], "type": names}
    return Items(
        {**columns, "ratings": list(ratings.values())},
        distinct(*firsts, *seconds),
        units=numbered(map(str.casefold, heads[0])) if "landmark" in records else None,
        links=linked(*heads),
        subsets=names,
    )


def read_judged(path: Path, settings: BenchmarkSettings) -> Items:
    """Several judgements of one phrase are averaged."""
    records = _read(path, settings, _PHRASES, _TWO_WORDS)
    if "phrase" in records:
        phrases = _phrases(records, "phrase")
    else:
        phrases = _joined(records, "adjective", "noun")
    judgements: dict[tuple[str, Words], list[float]] = {}
    rows = zip(_type_names(records), phrases, records.numbers("score"), strict=True)
    spelt = _one_spelling(phrases)
    for row, (name, phrase, score) in enumerate(rows):
        if len(phrase) == 1:
            raise UserError(
                f"{records.where(row)}: {phrase[0][:40]!r} is one word, and so not a phrase to "
                "judge. Put spaces between the words, or delete the row."
            )
        name = _checked(records, row, name, phrase)
        judgements.setdefault((name, spelt[phrase]), []).append(score)
    names, phrases = map(list, zip(*judgements, strict=True))
    gold = mean_ratings([*judgements.values()])
    columns = {"phrase": [*map(list, phrases)], "type": names, "gold": gold}
    links = [[words[0], words[-1]] for words in phrases]
    return Items(columns, distinct(*phrases), subsets=names, links=links)


def _one_spelling(phrases: list[Words]) -> dict[Words, Words]:
    """Phrases that differ only in case are one, in lower case if that is among them."""
    last = {" ".join(words).casefold(): words for words in sorted(set(phrases))}
    return {words: last[" ".join(words).casefold()] for words in set(phrases)}


def _head(name: str, words: Words) -> str:
    return words[types.type_of(name, len(words)).head]


def _read(path: Path, settings: BenchmarkSettings, usual: Parts, *others: Parts) -> Records:
    """Other columns are known by the names of their first two, in a header or in `columns`."""
    sheet = read_sheet(path, settings)
    rows = [settings.columns, *sheet.rows[:MAX_ROWS_ABOVE_HEADER]]

    def is_named(parts: Parts) -> bool:
        names = [{*map(key, (part.name, *part.aliases))} for part in parts[:2]]
        return any(all(own & {*map(key, row)} for own in names) for row in rows)

    parts = next(filter(is_named, [usual, *others]), usual)
    return records_of(as_table(sheet, settings, names_of(parts, settings)), settings, parts)


def _pairs(records: Records) -> Iterator[tuple[str, Words, Words]]:
    """Each row's type, as it is written, and its two phrases in English order."""
    names = _type_names(records)
    if "landmark" in records:
        rest = ["object"] if "object" in records else []
        sides = (_joined(records, "subject", verb, *rest) for verb in ("verb", "landmark"))
        for first, second in zip(*sides, strict=True):
            found = types.SUBJECT_VERB if len(first) == 2 else types.SUBJECT_VERB_OBJECT
            yield found.name, first, second
    elif "s1lemma1" in records:
        firsts, seconds = (_joined(records, f"s{n}lemma1", f"s{n}lemma2") for n in (1, 2))
        for name, first, second in zip(names, firsts, seconds, strict=True):
            step = -1 if key(name) == _OBJECT_FIRST else 1
            yield name, first[::step], second[::step]
    else:
        firsts, seconds = (_phrases(records, part) for part in ("phrase1", "phrase2"))
        yield from zip(names, firsts, seconds, strict=True)


def _phrases(records: Records, part: str) -> list[Words]:
    return [tuple(cell.split()) for cell in records.words(part)]


def _joined(records: Records, *parts: str) -> list[Words]:
    return [tuple(filter(None, row)) for row in zip(*map(records.words, parts), strict=True)]


def _type_names(records: Records) -> list[str]:
    return records.text("type") if "type" in records else [""] * len(records)


def _checked(records: Records, row: int, name: str, words: Words) -> str:
    try:
        return types.type_of(_TYPE_NAMES.get(key(name), name), len(words)).name
    except UserError as error:
        raise UserError(f"{records.where(row)}: {error}") from None
