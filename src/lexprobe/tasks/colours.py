"""Two tasks on colour terms, after Bruni, Boleda, Baroni and Tran (2012).

`colour`: which colour term is nearest to a noun? `colour_phrases`: is a noun nearer to a colour
that it has (a blue uniform) than to one that it has not (a blue note)?
"""

import math
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from lexprobe.data.colours import BASIC_COLOURS, colour_phrases, mcrae_colours, own_colours
from lexprobe.runtime.arrays import Ints
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.progress import log
from lexprobe.spaces.space import Space
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.tasks.items import Items, distinct, numbered
from lexprobe.tasks.kind import Kind, Metric
from lexprobe.tasks.outcomes import ByMethod, Outcomes
from lexprobe.tasks.words import UNKNOWN, rows_of, similarities

if TYPE_CHECKING:
    from lexprobe.tasks.sample import Sample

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
        units=numbered(nouns),
        extra={"choices": choices},
    )


def score_colours(
    items: Items, space: Space, settings: BenchmarkSettings, *, threads: int
) -> ByMethod:
    """For each noun, its share of a first place, which ties divide, and its colour's midrank."""
    choices = items.extra["choices"]
    nouns = rows_of(items.columns["noun"], space, settings.case)
    colours = _colour_rows(choices, space, settings)
    if items.dataset and "mcrae" in space.meta.get("norms", []):
        log.warning("This space is made from McRae's norms, so it is not scored on their colours.")
        nouns[:] = UNKNOWN
    elif lacking := [one for one, row in zip(choices, colours, strict=True) if row == UNKNOWN]:
        log.warning("Typical colour is not scored without vectors for: %s.", ", ".join(lacking))
    each = np.repeat(nouns, len(choices)), np.tile(colours, len(nouns))
    nearness = similarities(space, *each, settings).reshape(len(nouns), -1)
    covered = Outcomes.of(nearness).covered
    right = nearness[np.arange(len(nouns)), [choices.index(c) for c in items.columns["colour"]]]
    nearness, right = nearness[covered], right[covered, None]
    above, level = (nearness > right).sum(axis=1), (nearness == right).sum(axis=1)
    values = np.column_stack([(above == 0) / level, above + (level + 1) / 2])
    return {"": Outcomes.spread(values, covered)}


def colour_metrics(sample: "Sample") -> Iterator[Metric]:
    """Accuracy stands beside always giving the commonest colour, which beats a blind guess."""
    first, rank = sample.values.T
    counts = Counter(sample.column("colour").tolist())
    commonest = max(counts.values()) / counts.total() if counts else math.nan
    yield Metric(
        "accuracy", sample.mean(first), commonest, lecture=27 / 52, lecture_note=_OTHER_NOUNS
    )
    n_choices = len(sample.items.extra["choices"])
    yield Metric("mean_rank", sample.mean(rank), (n_choices + 1) / 2, (1, n_choices))


def read_phrases(files: list[Path], settings: BenchmarkSettings) -> Items:
    colours, nouns, literal = map(list, zip(*colour_phrases(files[0], settings), strict=True))
    columns = {"colour": colours, "noun": nouns, "literal": literal}
    return Items(columns, distinct(colours, nouns, _GREYS), units=numbered(nouns))


def score_phrases(
    items: Items, space: Space, settings: BenchmarkSettings, *, threads: int
) -> ByMethod:
    colours = _colour_rows(items.columns["colour"], space, settings)
    nouns = rows_of(items.columns["noun"], space, settings.case)
    return {"": Outcomes.of(similarities(space, colours, nouns, settings))}


def phrase_metrics(sample: "Sample") -> Iterator[Metric]:
    is_literal = sample.column("literal").astype(bool)
    auc = sample.auc(sample.values, is_literal)
    # Hardly any non-literal noun has images, and resamples of one or two show no uncertainty.
    is_lopsided = min(is_literal.sum(), (~is_literal).sum()) < FEWEST_OF_A_LABEL
    yield Metric("auc", auc * np.nan if is_lopsided else auc, 0.5)


def _colour_rows(colours: list[str], space: Space, settings: BenchmarkSettings) -> Ints:
    """Either spelling of grey stands in for the other."""
    rows = rows_of(colours, space, settings.case)
    rows[np.isin(colours, _GREYS) & (rows == UNKNOWN)] = rows_of(_GREYS, space, settings.case).max()
    return rows


COLOUR = Kind(
    read_colours,
    score_colours,
    colour_metrics,
    "Typical colour was scored by whether a noun’s own colour was the nearest of the colour terms "
    "(Bruni et al., 2012), beside always giving the commonest colour.",
    (_BRUNI,),
)
COLOUR_PHRASES = Kind(
    read_phrases,
    score_phrases,
    phrase_metrics,
    "Literal and non-literal colour phrases were told apart by the similarity of the colour term "
    "to its noun (Bruni et al., 2012), scored as the area under the ROC curve. The set "
    "colour_phrases is model-labelled.",
    (_BRUNI,),
)
