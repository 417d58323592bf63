"""A study's models of composition on its benchmarks of phrases, in one space."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from lexprobe.compose.phrases.composer import Composer
from lexprobe.compose.phrases.observed import Observed, load_observed
from lexprobe.runtime.files import write_json
from lexprobe.spaces.space import Space
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.study.composition import STANDING, PhraseModel, is_fitted
from lexprobe.tasks.benchmarks.items import Items
from lexprobe.tasks.benchmarks.kind import Trial
from lexprobe.tasks.benchmarks.outcomes import ByMethod, save_outcomes
from lexprobe.tasks.phrases.acceptability import measures
from lexprobe.tasks.phrases.columns import TABLES
from lexprobe.tasks.phrases.held_out import ranks
from lexprobe.tasks.phrases.rated import phrase_similarities
from lexprobe.tasks.phrases.rows import PhraseRows


def score_methods(
    space: Path,
    phrases: Path | None,
    items: Mapping[str, Path],
    corpus: str,
    model: str,
    benchmarks: Mapping[str, BenchmarkSettings],
    methods: Mapping[str, PhraseModel],
    out: Path,
    fits: Path,
) -> None:
    """Save each method's outcomes on each benchmark in one space, and the records of its fits."""
    opened = Space.load(space)
    observed = load_observed(phrases, opened) if phrases else None
    outcomes, records = {}, []
    for name, settings in benchmarks.items():
        trial = Trial(Items.load(items[name]), opened, settings)
        outcomes[name], found = score_composed(trial, methods, observed)
        records += [{"corpus": corpus, "model": model, "benchmark": name, **one} for one in found]
    write_json(fits, records)
    save_outcomes(out, f"{corpus}/{model}", outcomes)


def score_composed(
    trial: Trial, models: Mapping[str, PhraseModel], observed: Observed | None
) -> tuple[ByMethod, list[dict[str, Any]]]:
    """The outcomes that the kind's own `score` does not give, and a record of each fit.

    No phrase of the benchmark is fitted to. Without `observed`, what needs it is left out.
    """
    items, space = trial.items, trial.space
    if observed is not None and trial.settings.restrict_vocab:
        observed = {name: seen.within(len(space.words)) for name, seen in observed.items()}
    is_held_out = items.kind == "held_out"
    methods: dict[str, PhraseModel | None] = {
        **(STANDING if is_held_out else {}),
        **{name: model for name, model in models.items() if name not in STANDING},
    }
    sides = [PhraseRows.of(trial, key) for key in ("phrase", "other") if key in items.columns]
    withheld = {rows for side in sides for rows in side.rows if rows is not None}
    outcomes, fits = {}, []
    for name, model in methods.items():
        if observed is None and (is_held_out or is_fitted(model)):
            continue
        composer = Composer(space, model, observed, withheld)
        if observed is not None and is_held_out:
            outcomes[name] = ranks(trial, composer, observed)
        else:
            score = phrase_similarities if items.kind == "phrases" else measures
            outcomes[name] = score(trial, composer)
        fits += [{"method": name, **record} for record in _records(composer, sides)]
    return outcomes, fits


def _records(composer: Composer, sides: list[PhraseRows]) -> Iterator[dict[str, Any]]:
    for phrase_type, fit in composer.fits.items():
        tested = {
            rows
            for side in sides
            for own, rows in zip(side.types, side.rows, strict=True)
            if rows is not None and own == phrase_type
        }
        record: dict[str, Any] = {
            "type": phrase_type.name,
            "n_examples": fit.n_examples,
            "n_tested": len(tested),
        }
        if fit.weights is None:
            record["note"] = "not fitted: the corpus has no other phrases of this type"
        else:
            record |= {f"weight_{at}": w for at, w in enumerate(fit.weights.tolist(), 1)}
        if functions := fit.functions:
            learnt = [rows[phrase_type.functor] in functions.examples_of for rows in tested]
            record |= {
                "n_functions": len(functions.examples_of),
                "n_with_function": sum(learnt),
                "penalty": functions.penalty,
            }
        yield record


def write_fits(folder: Path, fits: list[Path], skipped: list[dict[str, str]]) -> None:
    records = [record for file in fits for record in json.loads(file.read_bytes())]
    TABLES["composition"].write(folder, [*records, *skipped])
