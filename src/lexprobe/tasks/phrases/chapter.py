"""The report on composition: each model beside addition, and beside a baseline."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from lexprobe.report.chapter import Chapter, Record
from lexprobe.report.listings import listing, matching
from lexprobe.report.wording import SPACE, condition_name, estimate, listed, values
from lexprobe.study.composition import (
    HEAD,
    PHRASE_KINDS,
    SENTENCE_KINDS,
    AdditiveSettings,
    FittedSettings,
    LexicalFunctionSettings,
    WeightedSettings,
    is_fitted,
)
from lexprobe.study.study import Study
from lexprobe.tasks.benchmarks.columns import WITH_FEATURES
from lexprobe.tasks.benchmarks.views import read_tables
from lexprobe.tasks.phrases.columns import TABLES
from lexprobe.tasks.sentences import prose as sentences

_CELL = ["benchmark", *SPACE, "method"]
_SCORE = ["metric", "score", "low", "high", "n_used", "n_total"]
_OVER_ADDITIVE = ["over_additive", "additive_low", "additive_high"]
REFERENCES = {
    "Baroni & Zamparelli, 2010": "Baroni, M., & Zamparelli, R. (2010). Nouns are vectors, "
    "adjectives are matrices: Representing adjective-noun constructions in semantic space. "
    "Proceedings of EMNLP, 1183–1193.",
    "Grefenstette et al., 2013": "Grefenstette, E., Dinu, G., Zhang, Y., Sadrzadeh, M., & Baroni, "
    "M. (2013). Multi-step regression learning for compositional distributional semantics. "
    "Proceedings of IWCS.",
    "Khodak et al., 2018": "Khodak, M., Saunshi, N., Liang, Y., Ma, T., Stewart, B., & Arora, S. "
    "(2018). A la carte embedding: Cheap but effective induction of semantic feature vectors. "
    "Proceedings of ACL, 12–22.",
    "Mitchell & Lapata, 2010": "Mitchell, J., & Lapata, M. (2010). Composition in distributional "
    "models of semantics. Cognitive Science, 34, 1388–1429.",
}
_PRIORS = {"additive": "a fitted weighted sum", "identity": "the identity", "zero": "zero"}


def chapter(record: Record) -> Chapter | None:
    study = record.study
    if not study.benchmarks or not (record.tables / "benchmarks.csv").exists():
        return None
    scores, differences = read_tables(record.folder)
    scores = scores[scores["kind"].isin([*PHRASE_KINDS, *SENTENCE_KINDS])]
    if scores.empty:
        return None
    beside = beside_baselines(scores[scores["main"]], differences)
    findings = [_finding(rows) for _, rows in beside.groupby("benchmark", sort=False)]
    stems = ["benchmarks", "benchmark_differences"]
    every = scores[[*_CELL, "subset", *_SCORE, "chance"]]
    listings = [
        listing("composed", "Each model beside addition and a baseline", beside, *stems),
        listing("composed_scores", "All metrics, and each type of phrase", every, stems[0]),
    ]
    kinds = set(scores["kind"])
    methods = _methods(study) if kinds & {*PHRASE_KINDS} else []
    methods += sentences.methods(study) if kinds & {*SENTENCE_KINDS} else []
    if _uses_observed_phrases(study) and kinds & {*PHRASE_KINDS}:
        fits = TABLES["composition"].read(record.tables)
        listings.append(listing("composition", "What was fitted", fits))
        findings += [*_without_functions(fits), *_skipped(fits)]
    if any(one.corpus and one.kind == "acceptability" for one in study.benchmarks.values()):
        findings.append(
            "The items of Vecchi et al. (2011) are not available, so acceptability is tested on "
            "attested against unattested pairs. That measures attestation, and not human judgement."
        )
    citable = REFERENCES | sentences.REFERENCES
    return Chapter(
        "composition", "Composition", findings, listings, methods=[methods], citable=citable
    )


def beside_baselines(main: pd.DataFrame, differences: pd.DataFrame) -> pd.DataFrame:
    """Each main score, with its paired differences from addition and from the baseline."""
    gaps: dict[tuple[Any, ...], tuple[float, float, float]] = {}
    for gap in differences.to_dict("records"):
        if all(gap[key] == gap[f"other_{key}"] for key in SPACE):
            *place, method = (gap[key] for key in _CELL)
            size, low, high = gap["difference"], gap["low"], gap["high"]
            gaps[*place, method, gap["other_method"]] = size, low, high
            gaps[*place, gap["other_method"], method] = -size, -high, -low
    rows = []
    for score in main.to_dict("records"):
        is_phrases = score["kind"] in PHRASE_KINDS
        extra = WITH_FEATURES if score["method"].endswith(WITH_FEATURES) else ""
        others = {
            "additive": f"additive{extra}",
            "baseline": HEAD if is_phrases else f"overlap{extra}",
        }
        row = {key: score[key] for key in [*_CELL, *_SCORE]} | {"baseline": others["baseline"]}
        for name, other in others.items():
            found = gaps.get((*(score[key] for key in _CELL), other), (float("nan"),) * 3)
            row |= zip((f"over_{name}", f"{name}_low", f"{name}_high"), found, strict=True)
        rows.append(row)
    return pd.DataFrame(rows)


def _finding(rows: pd.DataFrame) -> str:
    """On the space that suits the models best on average, so that none gains by the choice."""
    added = rows[rows["method"] == "additive"].dropna(subset="score")
    if added.empty:
        return f"On {rows['benchmark'].iloc[0]}, no space has enough items for a score."
    spaces = added[SPACE].join(rows.groupby(SPACE)["score"].agg(["count", "mean"]), on=SPACE)
    spaces = spaces[spaces["count"] == spaces["count"].max()]
    best = added[added.index == spaces["mean"].idxmax()].iloc[0]
    own = matching(rows, best, SPACE)
    has_features = own["method"].str.endswith(WITH_FEATURES)
    text = (
        f"On {best['benchmark']} ({best['metric']}; {best['n_used']:,} of {best['n_total']:,} "
        f"items), addition scores {estimate(best['score'], best['low'], best['high'])} "
        f"in {condition_name(best[SPACE])}"
        f"{', the best space on average of those with every model' if len(spaces) > 1 else ''}."
    )
    text += _against_addition(own[~has_features])
    # Alone, a model with many numbers for a pair learns more from the labels than a cosine can.
    for row in own[own["method"] == f"additive{WITH_FEATURES}"].to_dict("records"):
        score = estimate(row["score"], row["low"], row["high"])
        text += f" When every model gets the same further features, addition scores {score}."
        text += _against_addition(own[has_features])
    return text


def _against_addition(rows: pd.DataFrame) -> str:
    others, text = rows.dropna(subset="over_additive"), ""
    ahead, behind = others["additive_low"] > 0, others["additive_high"] < 0
    verdicts = {"Ahead of it": ahead, "Not told apart from it": ~(ahead | behind), "Behind": behind}
    for verdict, which in verdicts.items():
        gaps = [
            f"{method} ({estimate(*gap)})"
            for method, *gap in others.loc[which, ["method", *_OVER_ADDITIVE]].to_numpy()
        ]
        text += f" {verdict}: {listed(gaps)}." if gaps else ""
    return text


def _without_functions(fits: pd.DataFrame) -> Iterator[str]:
    fitted = fits.dropna(subset="n_with_function")
    totals = fitted.groupby(_CELL, sort=False)[["n_with_function", "n_tested"]].sum()
    shares = (totals["n_with_function"] / totals["n_tested"]).groupby("benchmark", sort=False).min()
    if few := [f"{1 - share:.0%} in {name}" for name, share in shares.items() if share < 0.95]:
        yield (
            "A word that has no training phrases gets no lexical function, only the prior. That "
            f"holds for up to these shares of the test phrases: {listed(few)}."
        )


def _skipped(fits: pd.DataFrame) -> Iterator[str]:
    skipped = fits[fits["note"].str.startswith("skipped")]
    for note, rows in skipped.groupby("note", sort=False):
        spaces = dict.fromkeys(map(condition_name, rows[SPACE].to_numpy()))
        what = dict.fromkeys(rows["method"] + rows["benchmark"])
        reason = str(note).removeprefix("skipped: ")
        yield f"{listed(spaces)} had to go without {listed(what)}: {reason}."


def _uses_observed_phrases(study: Study) -> bool:
    is_held_out = any(one.kind == "held_out" for one in study.benchmarks.values())
    return is_held_out or any(map(is_fitted, study.composition.values()))


def _examples(model: FittedSettings) -> str:
    least = f"{model.min_count} ({model.min_clause_count} for those with a subject)"
    return f"phrases with a count of at least {least}"


def _methods(study: Study) -> list[str]:
    found = [
        "Phrases were composed by adding and by multiplying their words' vectors (Mitchell & "
        "Lapata, 2010), with the head word alone as a baseline."
    ]
    if _uses_observed_phrases(study):
        found.append(
            "Observed phrases were taken from the dependency parse and counted with their "
            "contexts. They were folded into count spaces, and placed in other spaces by a linear "
            "map from the mean of their contexts' vectors (Khodak et al., 2018). No model was "
            "fitted to a phrase of the benchmark that it was scored on."
        )
    for name, model in study.composition.items():
        if isinstance(model, AdditiveSettings) and model.normalise:
            found.append(f"The model {name} added vectors of length 1.")
        elif isinstance(model, WeightedSettings) and model.weights:
            weights = values(model.weights)
            found.append(f"The model {name} gave dependents and heads the weights {weights}.")
        elif isinstance(model, WeightedSettings):
            found.append(
                f"The model {name} weighted the words of each type of phrase by least squares, "
                f"on {_examples(model)}."
            )
        elif isinstance(model, LexicalFunctionSettings):
            penalty = f"of {model.penalty:g}" if model.penalty else "chosen by leave-one-out error"
            found.append(
                f"The model {name} learnt a matrix for each adjective, modifying noun and verb "
                "(Baroni & Zamparelli, 2010), in two steps for transitive verbs (Grefenstette et "
                f"al., 2013), by ridge regression on {_examples(model)}, with a penalty "
                f"{penalty} that drew it towards {_PRIORS[model.prior]}."
            )
    return found
