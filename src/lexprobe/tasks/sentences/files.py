"""Reading pairs of sentences: SICK, MSRP, and users' tables."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from lexprobe.corpus.words.normalise import fold
from lexprobe.data.items.records import Part, Records, names_of, records_of, spare_columns
from lexprobe.data.sheets.cells import Sheet
from lexprobe.data.sheets.reader import as_table, read_sheet
from lexprobe.runtime.errors import UserError, hint
from lexprobe.runtime.progress import log
from lexprobe.stats.groups import connect
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.tasks.benchmarks.items import Items, distinct, numbered
from lexprobe.tasks.sentences.words import pieces, split_sentences

SentenceKind = Literal["relatedness", "entailment", "paraphrase"]

MAX_WORDS, MAX_PAIRS, MAX_LABELS = 1000, 200_000, 20
_LARGEST_UNIT = 0.1

_SENTENCES = [
    Part("first", ("sentence1", "sentence a", "#1 string", "text1", "s1", "premise", "question1")),
    Part(
        "second", ("sentence2", "sentence b", "#2 string", "text2", "s2", "hypothesis", "question2")
    ),
]
_GOLD = {
    "relatedness": Part(
        "score", ("relatedness score", "relatedness", "similarity", "rating", "label"), number=True
    ),
    "entailment": Part(
        "label", ("entailment judgment", "entailment label", "gold label"), may_lack=True
    ),
    "paraphrase": Part(
        "label", ("quality", "paraphrase", "is paraphrase", "is duplicate"), may_lack=True
    ),
}
_QUOTED = re.compile(r'"([^"]|"")*+"')
_NO_LABEL = ("-", "-1", "na", "n/a")
_ANSWERS = {
    **dict.fromkeys(("0", "no", "false"), 0),
    **dict.fromkeys(("1", "yes", "true"), 1),
}


class _Pair(NamedTuple):
    first: str
    second: str
    gold: Any


def read_pairs(kind: SentenceKind, files: list[Path], settings: BenchmarkSettings) -> Items:
    """`extra["words"]` has each sentence's words. Labels become places in `extra["labels"]`."""
    if settings.dataset:
        files = [files[-1], *files[:-1]]
    words: dict[str, list[str]] = {}
    test, *others = (_read(kind, file, settings, words) for file in files)

    def key(pair: _Pair) -> tuple[str, ...]:
        both = [" ".join(words[text]).casefold() for text in pair[:2]]
        return tuple(both if kind == "entailment" else sorted(both))

    scored, given = set(map(key, test)), [pair for pairs in others for pair in pairs]
    train = [pair for pair in given if key(pair) not in scored]
    if given and not train:
        raise UserError(
            f"Every pair of {files[1]} is also a test item. Give other pairs in `train`, or leave "
            "it out to cross-validate."
        )
    if len(train) < len(given):
        log.info("%d training pairs are test items too, and are left out.", len(given) - len(train))
    labels = [] if kind == "relatedness" else _labels(test, train, files)

    def columns(pairs: list[_Pair]) -> dict[str, list[Any]]:
        return {
            "first": [pair.first for pair in pairs],
            "second": [pair.second for pair in pairs],
            "gold": [labels.index(pair.gold) if labels else pair.gold for pair in pairs],
        }

    tokens = distinct(*words.values())
    return Items(
        columns(test),
        distinct(tokens, *map(pieces, tokens)),
        units=_units(list(map(key, test))),
        training=columns(train) if train else {},
        extra={"words": words, "labels": labels},
    )


def _read(
    kind: SentenceKind, path: Path, settings: BenchmarkSettings, words: dict[str, list[str]]
) -> list[_Pair]:
    """Adds the words of the file's sentences to `words`."""
    table = _records(path, settings, _GOLD[kind])
    first, second = ([_plain(text) for text in table.text(part.name)] for part in _SENTENCES)
    if len(first) > MAX_PAIRS:
        raise UserError(f"{path} has over {MAX_PAIRS:,} pairs, the limit. Save a sample of them.")
    new = [text for text in distinct(first, second) if text not in words]
    words.update(zip(new, split_sentences(new), strict=True))
    golds = table.numbers("score") if kind == "relatedness" else map(_label, table.text("label"))
    pairs = []
    for row, pair in enumerate(map(_Pair, first, second, golds, strict=True)):
        for text in pair[:2]:
            if not 0 < len(words[text]) <= MAX_WORDS:
                raise UserError(
                    f"{table.where(row)}: the sentence {text[:40]!r} has {len(words[text]):,} "
                    f"words, and needs 1 to {MAX_WORDS:,}. Correct it, or delete the row."
                )
        if pair.gold in _NO_LABEL:
            continue
        if kind == "paraphrase" and pair.gold not in _ANSWERS:
            raise UserError(
                f"{table.where(row)}: {pair.gold[:40]!r} does not say whether the sentences are "
                "paraphrases. Write 1 or 0, yes or no, or true or false."
            )
        pairs.append(pair._replace(gold=_ANSWERS[pair.gold]) if kind == "paraphrase" else pair)
    if not pairs:
        raise UserError(f"{path} holds no labelled pair. Give two sentences and a label to a row.")
    if len(pairs) < len(first):
        log.info("%s: %d pairs have no label, and are left out.", path, len(first) - len(pairs))
    return pairs


def _records(path: Path, settings: BenchmarkSettings, gold: Part) -> Records:
    table = as_table(_sheet(path, settings), settings, names_of([*_SENTENCES, gold], settings))
    if gold.column_in(table) is None and sum(not c.is_numeric for c in spare_columns(table)) < 3:
        gold = replace(gold, number=True)  # labels such as 0 and 1, under no known name
    return records_of(table, settings, [*_SENTENCES, gold])


def _sheet(path: Path, settings: BenchmarkSettings) -> Sheet:
    """Between tabs, as in MSRP, quotation marks are often just text. Quoting would merge rows."""
    sheet = read_sheet(path, settings, quoted=None)
    opened = [cell for row in sheet.rows for cell in row if cell.startswith('"')]
    is_quoted = sheet.delimiter == "\t" and opened and all(map(_QUOTED.fullmatch, opened))
    return read_sheet(path, settings) if is_quoted else sheet


def _plain(text: str) -> str:
    return fold(" ".join(text.replace("\u200b", " ").split()), lowercase=False, language="en")


def _label(cell: str) -> str:
    return _plain(cell).casefold().removesuffix(".0").removesuffix(",0")


def _labels(test: list[_Pair], train: list[_Pair], files: list[Path]) -> list[Any]:
    learnt = sorted({pair.gold for pair in train or test})
    if not 2 <= len(learnt) <= MAX_LABELS:
        raise UserError(
            f"{files[1 if train else 0]} has {len(learnt):,} different labels, such as "
            f"{str(learnt[0])[:40]!r}, and a classifier needs 2 to {MAX_LABELS}. If they are in "
            f"another column, give its name or number, as in {hint('columns', {'label': '3'})}."
        )
    if unlearnt := [pair.gold for pair in test if pair.gold not in learnt]:
        raise UserError(
            f"{files[0]} has the label {unlearnt[0][:40]!r}, which {files[1]} lacks. Use its "
            f"labels: {', '.join(learnt)}."
        )
    return learnt


def _units(pairs: list[tuple[str, ...]]) -> list[int]:
    """Pairs linked by shared sentences, or equal pairs alone if the links join too many."""
    sentences = [first for first, _ in pairs] + [second for _, second in pairs]
    groups = connect(len(sentences), [sentences, [*range(len(pairs))] * 2])
    linked: list[int] = groups[: len(pairs)].tolist()
    if max(Counter(linked).values()) > _LARGEST_UNIT * len(pairs):
        return numbered(map(frozenset, pairs))
    return linked
