"""Multiple-choice questions, from a `.qst` file with its answers, or from a table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase

from lexprobe.data.items.records import (
    Part,
    complete_records,
    named_columns,
    read_table,
    spare_columns,
)
from lexprobe.data.items.word_parts import PARTS
from lexprobe.data.sheets.cells import read_sheets
from lexprobe.data.sheets.table import Column, Table
from lexprobe.runtime.errors import UserError, hint
from lexprobe.study.benchmarks import BenchmarkSettings

_LINE = re.compile(r"\(?(?:(\d{1,9})|([A-Za-z]))(?:[.):]\s*|\s+)(\S.*)")
_ANSWER = re.compile(r"(\d{1,9})(?!\d).*?(?<![A-Za-z])([A-Za-z])[.)]?")
_CHOICE_NAME = re.compile(r"[a-h]|(choice|option|alternative|candidate|distractor|foil)[\da-h]*")
_CHOICES = [Part(f"{stem}{end}") for stem in ("", "choice", "option") for end in "abcd"]


@dataclass(frozen=True)
class Question:
    target: str
    choices: list[str]
    answer: int
    """The right choice's place, from 0."""


def read_question_files(questions: Path, answers: Path, encoding: str | None) -> list[Question]:
    blocks = _blocks(questions, encoding)
    letters: dict[int, str] = {}
    for where, text in _lines(answers, encoding):
        if not (match := _ANSWER.fullmatch(text)):
            if not letters and not text[0].isdecimal():
                continue  # a title or a header
            raise UserError(f"{where}: {text[:40]!r} is not an item's number and then a letter.")
        number, letter = int(match[1]), match[2].lower()
        if number not in blocks or letter not in blocks[number][1]:
            raise UserError(f"{where}: {questions.name} has no item {number} with a '{letter}'.")
        if letters.setdefault(number, letter) != letter:
            raise UserError(f"{where} gives item {number} a second answer. Delete one.")
    for number in sorted(blocks.keys() - letters.keys()):
        raise UserError(f"{answers} has no answer to item {number}. Add its number and letter.")
    return [
        Question(target, list(choices.values()), list(choices).index(letters[number]))
        for number, (target, choices) in blocks.items()
    ]


def _blocks(path: Path, encoding: str | None) -> dict[int, tuple[str, dict[str, str]]]:
    """Each item's target and its choices by letter, by the item's number."""
    blocks: dict[int, tuple[str, dict[str, str]]] = {}
    choices: dict[str, str] = {}
    for where, text in _lines(path, encoding):
        match = _LINE.fullmatch(text)
        if not blocks and not (match and match[1]):
            continue  # a title
        if not match:
            raise UserError(f"{where}: {text[:40]!r} is neither `1. word` nor `a. choice`.")
        number, letter, word = match.groups()
        if (int(number) in blocks) if number else (letter.lower() in choices):
            raise UserError(f"{where}: '{number or letter}' comes twice. Correct the numbering.")
        if number:
            choices = {}
            blocks[int(number)] = word, choices
        else:
            choices[letter.lower()] = word
    if not blocks:
        raise UserError(f"{path} holds no item: a line `1. word`, then `a. choice` and so on.")
    n_choices = [len(own) for _, own in blocks.values()]
    for number, count in zip(blocks, n_choices, strict=True):
        is_cut = number == next(reversed(blocks)) and count < min(n_choices[:-1], default=0)
        if count < 2 or is_cut:
            raise UserError(f"{path}: item {number} has only {count} choices. Add the others.")
    return blocks


def _lines(path: Path, encoding: str | None) -> Iterator[tuple[str, str]]:
    for sheet in read_sheets(path, encoding, "\t")[:1]:
        for line, row in zip(sheet.lines, sheet.rows, strict=True):
            if not row[0].startswith("#"):
                yield sheet.where(line), " ".join(" ".join(row).split())


def read_question_table(path: Path, settings: BenchmarkSettings) -> list[Question]:
    """The answer is a choice's word, letter or number from 1, or a word beside the wrong ones."""
    parts = PARTS["choice"]
    table = read_table(path, settings, [*parts, *_CHOICES])
    columns = named_columns(table, settings, parts)
    if answer := columns.get("answer") or answer_column(table):
        columns["answer"] = answer
    others = [c for c in spare_columns(table, [*columns.values()]) if not c.is_numeric]
    if "target" not in columns and others:
        columns["target"] = others.pop(0)
    if len(columns) < len(parts) or not others:
        raise UserError(
            f"{path}: it is not clear which columns hold the target, its choices and the answer. "
            "Give a header such as `target,a,b,c,d,answer`, or set "
            f"{hint('columns', {'answer': str(table.columns[-1].position)})}."
        )
    if named := [column for column in others if _CHOICE_NAME.fullmatch(column.key)]:
        # The answer `b` is the column called b, wherever it stands.
        others = sorted(named, key=lambda column: (len(column.key), column.key))
    columns |= {f"choice {number}": column for number, column in enumerate(others, 1)}
    records = complete_records(table, settings, parts, columns)
    targets, answers = records.words("target"), records.words("answer")
    words = [records.table.words(c) for n, c in records.columns.items() if " " in n]
    rows = [list(row) for row in zip(*words, strict=True)]
    places = _places(answers, rows)
    if all(place is None for place in places) and not records.columns["answer"].is_numeric:
        rows = [[*row, answer] for row, answer in zip(rows, answers, strict=True)]
        places = [len(words)] * len(rows)
    questions = []
    for at, (target, row, place) in enumerate(zip(targets, rows, places, strict=True)):
        if place is None or not row[place] or sum(map(bool, row)) < 2:
            raise UserError(
                f"{records.where(at)}: the answer {answers[at][:40]!r} is not one of two or more "
                "choices. Give the right choice's word, its letter, or its number from 1."
            )
        questions.append(Question(target, [*filter(None, row)], sum(map(bool, row[:place]))))
    return questions


def answer_column(table: Table) -> Column | None:
    """The one column that picks one of the others in every row, if it stands at an end of them."""
    spare = spare_columns(table)
    if len(spare) < 4:
        return None
    for column in (spare[-1], spare[1]):
        choices = [other.cells for other in spare[1:] if other is not column]
        places = _places(list(column.cells), [list(row) for row in zip(*choices, strict=True)])
        # A copy of a column, such as a gloss, picks the same one in every row. Scores pick any.
        is_score = column.is_numeric and column.name and not _CHOICE_NAME.fullmatch(spare[2].key)
        picks = all(at is not None for at, cell in zip(places, column.cells, strict=True) if cell)
        if picks and column.cells not in choices and not is_score:
            return column
    return None


def _places(answers: list[str], rows: list[list[str]]) -> list[int | None]:
    """Each answer's place among its choices, in the notation that fits the most of them."""
    width = len(rows[0])
    letters, numbers = list(ascii_lowercase[:width]), [*map(str, range(1, width + 1))]
    notations = [
        [[choice.casefold() for choice in row] for row in rows],
        [letters] * len(rows),
        [numbers] * len(rows),
    ]
    readings = [
        [
            marks.index(mark) if (mark := answer.casefold()) in marks else None
            for answer, marks in zip(answers, notation, strict=True)
        ]
        for notation in notations
    ]
    return min(readings, key=lambda places: places.count(None))
