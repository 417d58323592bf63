"""Two tasks on colour terms, after Bruni, Boleda, Baroni and Tran (2012).

`colour`: which colour term is nearest to a noun? `colour_phrases`: is a noun nearer to a colour
that it has (a blue uniform) than to one that it has not (a blue note)?
"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from lexprobe.corpus.words.word_table import word_key
from lexprobe.data.items.colours import BASIC_COLOURS, colour_phrases, mcrae_colours, own_colours
from lexprobe.runtime.arrays import Floats, Ints
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.progress import log
from lexprobe.spaces.words.lookup import UNKNOWN
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.tasks.benchmarks.items import Items, distinct, numbered
from lexprobe.tasks.benchmarks.kind import CORRELATION, Kind, Metric, Trial
from lexprobe.tasks.benchmarks.outcomes import ByMethod, Outcomes

if TYPE_CHECKING:
    from lexprobe.tasks.benchmarks.sample import Sample

FEWEST_OF_A_LABEL = 5

_GREYS = ["grey", "gray"]
_BRUNI = (
    "Bruni, E., Boleda, G., Baroni, M., & Tran, N. K. (2012). Distributional semantics in "
    "technicolor. Proceedings of ACL, 136–145."
)
_OTHER_NOUNS = "A multimodal model on 52 other nouns; text alone got 13 of them (0.25)"


def read_colours(files: list[Path], settings: BenchmarkSettings) -> Items:
    given = mcrae_colours(files[0]) if settings.dataset else own_colours(files[0], settings)
    pairs = [(noun, "grey" if colour in _GREYS else colour) for noun, colour in given]
    used = {colour for _, colour in pairs}
    choices = list(BASIC_COLOURS) if used <= set(BASIC_COLOURS) else sorted(used)
    # An orange would be nearest to itself.
    pairs = [(noun, colour) for noun, colour in pairs if noun.lower() not in choices]
    if not pairs or len(choices) < 2:
        raise UserError(f"{files[0]} needs two colours or more, and nouns that are not colours.")
    nouns, colours = map(list, zip(*pairs, strict=True))
    return Items(
        {"noun": nouns, "colour": colours},
        distinct(nouns, choices, _GREYS),
        units=numbered(map(word_key, nouns)),
        extra={"choices": choices},
    )


def score_colours(trial: Trial) -> ByMethod:
    """Each noun's similarity to each of the choices."""
    choices = trial.items.extra["choices"]
    nouns, colours = trial.rows("noun"), _colour_rows(trial, choices)
    if trial.items.dataset and "mcrae" in trial.space.meta.get("norms", []):
        log.warning("This space is made from McRae's norms, so it is not scored on their colours.")
        nouns[:] = UNKNOWN
    elif lacking := [one for one, row in zip(choices, colours, strict=True) if row == UNKNOWN]:
        log.warning("Typical colour is not scored without vectors for: %s.", ", ".join(lacking))
    return {"": Outcomes.of(_to_each(trial, nouns, colours))}


def colour_metrics(sample: Sample) -> Iterator[Metric]:
    """Chance is what the space's own answers score when they are dealt to the nouns at random.

    It is no constant: one colour term is often the nearest to most nouns, and may be a common
    colour of things or a rare one. Ties divide a first place, and share their ranks.
    """
    from scipy.stats import rankdata

    from lexprobe.stats.bootstrap import ratio

    choices, nearness = sample.items.extra["choices"], sample.values
    is_right = sample.column("colour").astype(str)[:, None] == np.array(choices)
    is_first = nearness == nearness.max(axis=1, keepdims=True)
    firsts, ranks = is_first / is_first.sum(axis=1, keepdims=True), rankdata(-nearness, axis=1)

    def means(of_choices: Floats) -> Floats:
        return np.array([sample.mean(column) for column in of_choices.T])

    true, given = means(is_right), means(firsts)
    accuracy, by_chance = sample.mean(firsts[is_right]), np.sum(true * given, axis=0)
    yield Metric("kappa", ratio(accuracy - by_chance, 1 - by_chance), 0, CORRELATION)
    yield Metric("accuracy", accuracy, by_chance[0], lecture=27 / 52, lecture_note=_OTHER_NOUNS)
    rank_by_chance = np.sum(true[:, 0] * means(ranks)[:, 0])
    yield Metric("mean_rank", sample.mean(ranks[is_right]), rank_by_chance, (1, len(choices)))
    yield Metric("commonest_answer", given.max(axis=0), np.nan)


def read_phrases(files: list[Path], settings: BenchmarkSettings) -> Items:
    colours, nouns, literal = map(list, zip(*colour_phrases(files[0], settings), strict=True))
    colours = [colour.lower() for colour in colours]
    columns = {"colour": colours, "noun": nouns, "literal": literal}
    units = numbered(map(word_key, nouns))
    return Items(columns, distinct(colours, nouns, _GREYS), units=units)


def score_phrases(trial: Trial) -> ByMethod:
    """The noun's similarity to its colour term, and its mean similarity to all the file's terms."""
    terms, own = np.unique(trial.items.columns["colour"], return_inverse=True)
    colours = _colour_rows(trial, terms.tolist())
    nearness = _to_each(trial, trial.rows("noun"), colours)
    known = colours != UNKNOWN
    to_any = nearness[:, known].sum(axis=1) / max(1, known.sum())
    return {"": Outcomes.of(np.column_stack([nearness[np.arange(len(own)), own], to_any]))}


def phrase_metrics(sample: Sample) -> Iterator[Metric]:
    """Concrete nouns are nearer to every colour. `auc_noun_alone` shows what that is worth."""
    is_literal = sample.column("literal").astype(bool)
    # Few non-literal nouns have images, and resamples of one or two show no uncertainty.
    is_lopsided = min(is_literal.sum(), (~is_literal).sum()) < FEWEST_OF_A_LABEL
    for name, values in zip(("auc", "auc_noun_alone"), sample.values.T, strict=True):
        auc = sample.auc(values, is_literal)
        yield Metric(name, auc * np.nan if is_lopsided else auc, 0.5)


def _to_each(trial: Trial, nouns: Ints, colours: Ints) -> Floats:
    each = np.repeat(nouns, len(colours)), np.tile(colours, len(nouns))
    return trial.similarities(*each).reshape(len(nouns), -1)


def _colour_rows(trial: Trial, colours: list[str]) -> Ints:
    """Either spelling of grey stands in for the other."""
    rows = trial.rows_of(colours)
    rows[np.isin(colours, _GREYS) & (rows == UNKNOWN)] = trial.rows_of(_GREYS).max()
    return rows


COLOUR = Kind(
    read_colours,
    score_colours,
    colour_metrics,
    "Typical colour was scored by whether a noun’s own colour was the nearest of the colour terms "
    "(Bruni et al., 2012). Cohen’s κ sets that against the same answers dealt to the nouns at "
    "random, so that always giving one colour scores 0.",
    (_BRUNI,),
)
COLOUR_PHRASES = Kind(
    read_phrases,
    score_phrases,
    phrase_metrics,
    "Literal and non-literal colour phrases were told apart by the similarity of the colour term "
    "to its noun (Bruni et al., 2012), scored as the area under the ROC curve. The set "
    "colour_phrases is model-labelled, and has each noun once with either label.",
    (_BRUNI,),
)
