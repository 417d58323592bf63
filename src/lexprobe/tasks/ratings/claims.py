"""The claims of Utsumi (2018), each as an effect that a study on Binder's ratings can measure."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lexprobe.runtime.arrays import Bools, Floats
from lexprobe.stats.bootstrap import Draws, Resamples, defined_mean, ratio, recentre
from lexprobe.stats.intervals import GAPS, Intervals, widened
from lexprobe.stats.ranks import midranks
from lexprobe.study.analysis import AnalysisSettings, Design
from lexprobe.study.vectors import PRETRAINED
from lexprobe.tasks.ratings.align import Alignment
from lexprobe.tasks.ratings.conditions import Cell
from lexprobe.tasks.ratings.findings import Entropy, SpaceFindings
from lexprobe.tasks.ratings.labels import domains_of

ABSTRACT = ("Causal", "Cognition", "Social", "Attention")
GROUNDED = (
    "Vision",
    "Somatic",
    "Audition",
    "Gustation",
    "Olfaction",
    "Motor",
    "Spatial",
    "Temporal",
)
HUMAN = ("human", "mental action", "social action", "social event")
COCA = ("coca",)
WIKIPEDIA = ("mediawiki", "wikiextractor", "corpora/enwiki")
CATEGORY_TESTS = ("beyond_category_mean", "within_category", "leave_category_out")
NEEDED_CONTROLS = ("ridge", "category_mean", "within_category", "leave_category_out")
EFFECT = ("effect", "low", "high")
STABLE = 0.7  # profiles that share half their variance
_ALSO_BY_CHANCE = (
    "Random vectors have this effect too, so it counts only if it holds beyond chance."
)

STATEMENTS = {
    "sgns_best": "SGNS is the best model",
    "coca_beats_wikipedia": "COCA beats Wikipedia",
    "mlp_beats_linear": "The MLP beats the linear map",
    "abstract_domains_lead": (
        "Causal, cognitive, social and attention attributes beat sensorimotor and "
        "spatiotemporal ones"
    ),
    "emotion_trails": "Emotion trails social and cognitive attributes",
    "profile_stable": "The profile over attributes is stable across cells",
    "human_categories_lead": "Human categories are predicted better than the rest",
    "predictions_cluster_better": "Predicted vectors cluster better than text vectors",
}


@dataclass(frozen=True, eq=False)
class Effect:
    """Draws that favour a claim when they exceed `threshold`; None if the study cannot test it.

    If they have several rows, the effect is the least of them. If random vectors have the effect
    too, `fair` is what is left of it beyond chance, and a verdict needs both to agree.
    """

    draws: Draws | None
    n_cells: int
    note: str
    threshold: float = 0.0
    bounds: tuple[float, float] = GAPS
    fair: Draws | None = None


def verdict(low: float, high: float, threshold: float) -> str:
    return "holds" if low > threshold else "fails" if high < threshold else "undecided"


@dataclass(eq=False)
class Claims:
    """Gathers what the claims need from one space after another, then judges them."""

    alignment: Alignment
    design: Design
    settings: AnalysisSettings
    _attributes: dict[Cell, Draws] = field(default_factory=dict)
    _words: list[tuple[Floats, Floats]] = field(default_factory=list)
    _entropies: dict[Cell, tuple[Entropy, Entropy]] = field(default_factory=dict)
    _controls: dict[str, dict[tuple[str, str], Draws]] = field(default_factory=dict)

    def add(self, corpus: str, model: str, findings: SpaceFindings) -> None:
        if model in self.design.other_models and corpus != PRETRAINED:
            return
        for learner, cell in findings.cells.items():
            self._attributes[Cell(corpus, model, learner)] = cell.scores.attributes
            self._words.append((cell.scores.words, cell.words_by_chance))
            self._entropies[Cell(corpus, model, learner)] = findings.text_entropy, cell.entropy
        for control in findings.controls:
            if control.measure == "attribute" and control.name in NEEDED_CONTROLS:
                self._controls.setdefault(control.name, {})[corpus, model] = control.rho

    def rows(self) -> Iterator[dict[str, Any]]:
        """For each claim, the paper's own test and then those that stand beside it."""
        if self._attributes:
            tests = self._tests()
        else:
            why = "Needs SGNS, GloVe or PPMI with SVD, outside a sweep, or pretrained vectors."
            tests = {claim: {"paper": Effect(None, 0, why)} for claim in STATEMENTS}
        for claim, effects in tests.items():
            rows = {test: self._judge(effect) for test, effect in effects.items()}
            if CATEGORY_TESTS[0] in rows and rows["paper"]["verdict"] == "holds":
                rows["paper"]["survives"] = _survives({rows[t]["verdict"] for t in CATEGORY_TESTS})
            for test, row in rows.items():
                yield {"claim": claim, "test": test, "statement": STATEMENTS[claim], **row}

    def _tests(self) -> dict[str, dict[str, Effect]]:
        return {
            "sgns_best": {"paper": self._sgns_best()},
            "coca_beats_wikipedia": {"paper": self._coca_beats_wikipedia()},
            "mlp_beats_linear": {"paper": self._mlp_beats_linear(), "ridge": self._mlp_and_ridge()},
            "abstract_domains_lead": self._domain_tests(
                lambda rho: self._domain(rho, ABSTRACT) - self._domain(rho, GROUNDED),
                "Mean ρ of the first group of attributes minus that of the second",
            ),
            "emotion_trails": self._domain_tests(
                lambda rho: (
                    np.array([self._domain(rho, ["Social"]), self._domain(rho, ["Cognition"])])
                    - self._domain(rho, ["Emotion"])
                ),
                "ρ of Social or Cognition, whichever is lower, minus that of Emotion",
            ),
            "profile_stable": {"paper": self._profile_stable()},
            "human_categories_lead": self._human_tests(),
            "predictions_cluster_better": self._cluster_tests(),
        }

    def _judge(self, effect: Effect) -> dict[str, Any]:
        row = {"threshold": effect.threshold, "survives": "", "note": effect.note}
        if effect.draws is None or np.isnan(effect.draws[..., 0]).any():
            if effect.draws is not None:
                row["note"] = "The ratings lack the attributes or categories that this needs."
            undefined = dict.fromkeys(EFFECT, np.nan)
            return {**row, **undefined, "n_cells": 0, "verdict": "untested"}
        found = self._least(effect.draws, effect.bounds)
        row["verdict"] = verdict(found["low"], found["high"], effect.threshold)
        if effect.fair is not None:
            fair = self._least(effect.fair, GAPS)
            if verdict(fair["low"], fair["high"], 0) != row["verdict"]:
                row["verdict"] = "undecided"
        return {**row, **found, "n_cells": effect.n_cells}

    def _least(self, draws: Draws, bounds: tuple[float, float]) -> dict[str, float]:
        """An interval for the least of some effects. Each is a chance to fall short by luck, so
        their upper ends share the error rate."""
        rows, confidence = np.atleast_2d(draws), self.settings.confidence
        found = Intervals(confidence).columns(rows, EFFECT, bounds)
        shared = Intervals(1 - (1 - confidence) / len(rows))
        found["high"] = shared.columns(rows, EFFECT, bounds)["high"]
        return {name: float(values.min()) for name, values in found.items()}

    def _contrast(
        self, axis: str, kinds: Mapping[str, str], ours: Collection[str], theirs: Collection[str]
    ) -> tuple[list[Draws], set[Cell]]:
        """Differences in ρ between cells that differ on `axis` alone, and the cells used."""
        matched: dict[Cell, tuple[list[Cell], list[Cell]]] = {}
        for cell in self._attributes:
            kind = kinds.get(getattr(cell, axis))
            if kind in ours or kind in theirs:
                rest = cell._replace(**{axis: ""})
                matched.setdefault(rest, ([], []))[kind in theirs].append(cell)
        pairs = [pair for pair in matched.values() if all(pair)]
        gaps = [self._overall(first) - self._overall(second) for first, second in pairs]
        used = {cell for pair in pairs for side in pair for cell in side}
        return gaps, used

    def _overall(self, cells: Sequence[Cell]) -> Draws:
        return defined_mean([defined_mean(self._attributes[cell]) for cell in cells])

    def _sgns_best(self) -> Effect:
        others = set(self.design.other_models)
        kinds = {name: kind for name, kind in self.design.model_kinds.items() if name not in others}
        rivals = sorted(set(kinds.values()) - {"sgns"})
        contrasts = [self._contrast("model", kinds, ["sgns"], [rival]) for rival in rivals]
        leads = [defined_mean(gaps) for gaps, _ in contrasts if gaps]
        if not leads:
            return Effect(None, 0, "Needs SGNS and a model of another kind: GloVe, or PPMI+SVD.")
        used = {cell for _, cells in contrasts for cell in cells}
        note = f"ρ of SGNS minus that of the best other kind of model ({', '.join(rivals)})."
        return Effect(np.array(leads), len(used), note)

    def _coca_beats_wikipedia(self) -> Effect:
        gaps, used = self._contrast("corpus", self.design.corpus_sources, COCA, WIKIPEDIA)
        if not gaps:
            return Effect(None, 0, "Needs both COCA and Wikipedia.")
        return _mean_lead(gaps, len(used), "ρ on COCA minus ρ on Wikipedia.")

    def _mlp_beats_linear(self) -> Effect:
        gaps, used = self._contrast("learner", self.design.learner_kinds, ["mlp"], ["linear"])
        if not gaps:
            return Effect(None, 0, "Needs the learners mlp and linear.")
        return _mean_lead(gaps, len(used), "ρ of the MLP minus that of the linear map.")

    def _mlp_and_ridge(self) -> Effect:
        ridge = self._controls.get("ridge")
        cells = [c for c in self._attributes if self.design.learner_kinds.get(c.learner) == "mlp"]
        if not (ridge and cells):
            return Effect(None, 0, "Needs the learner mlp, and the controls.")
        gaps = [self._overall([c]) - defined_mean(ridge[c.corpus, c.model]) for c in cells]
        note = "ρ of the MLP minus that of ridge, a linear map that is solved exactly."
        return _mean_lead(gaps, len(cells), note)

    def _domain(self, rho: Draws, names: Collection[str]) -> Draws:
        domains = domains_of(self.alignment.ratings).each()
        return defined_mean(rho[[domain in names for domain in domains]])

    def _domain_tests(self, contrast: Callable[[Draws], Draws], what: str) -> dict[str, Effect]:
        over_cells = contrast(defined_mean(list(self._attributes.values())))
        tests = {"paper": Effect(over_cells, len(self._attributes), f"{what}.")}
        if not self._controls:
            return tests | dict.fromkeys(CATEGORY_TESTS, Effect(None, 0, "Needs the controls."))
        mean = {name: defined_mean(list(rho.values())) for name, rho in self._controls.items()}
        # Vectors that know only part of what the categories do are owed only that part.
        reached = ratio(*(defined_mean(mean[name][:, :1]) for name in ("ridge", "category_mean")))
        beside = {
            "ridge": (mean["ridge"], "with ridge"),
            "beyond_category_mean": (
                mean["ridge"] - np.clip(reached, 0, 1) * mean["category_mean"],
                "in what ridge gains over the category mean, scaled down to ridge's level",
            ),
            "within_category": (mean["within_category"], "within categories"),
            "leave_category_out": (mean["leave_category_out"], "on categories left out"),
        }
        n_spaces = len(self._controls["ridge"])
        for test, (rho, how) in beside.items():
            tests[test] = Effect(contrast(rho), n_spaces, f"The same contrast {how}.")
        return tests

    def _profile_stable(self) -> Effect:
        """Cells of one space are not compared: they would agree even on random vectors."""
        spaces: dict[tuple[str, str], dict[str, list[Draws]]] = {}
        for cell, rho in self._attributes.items():
            space = spaces.setdefault(cell.without_seed()[:2], {})
            space.setdefault(cell.learner, []).append(rho)
        if len(spaces) < 2:
            return Effect(None, 0, "Needs two spaces that differ in more than their seed.", STABLE)
        undefined = np.isnan(sum(self._attributes.values()))
        means = [
            np.mean([_unit_ranks(defined_mean(seeds), undefined) for seeds in space.values()], 0)
            for space in spaces.values()
        ]
        # The square of a sum, less the squares of its terms, holds the product of every pair.
        products = np.sum(means, axis=0) ** 2 - np.sum(np.square(means), axis=0)
        agreement = products.sum(axis=0) / (len(means) * (len(means) - 1))
        note = "Rank correlation of ρ over attributes, averaged over pairs of cells in two spaces."
        overall = self._overall(list(self._attributes))
        # Vectors that predict nothing have no profile, stable or not.
        if self._least(overall, GAPS)["low"] <= 0:
            return Effect(None, 0, "Needs vectors that predict better than chance.", STABLE)
        return Effect(recentre(agreement), len(self._attributes), note, STABLE, (-1, 1))

    def _human_tests(self) -> dict[str, Effect]:
        ratings, groups = self.alignment.ratings, self.alignment.groups
        resamples = Resamples.of(groups, self.settings.bootstrap, self.settings.seed)
        categories = ratings.categories or [""] * len(groups)
        sides = np.array([int(name.casefold() in HUMAN) if name else -1 for name in categories])

        def lead(words: Floats) -> Draws:
            others, human = widened(resamples.means(words, sides, 2), len(words), self.settings)
            return np.asarray(human - others)

        words, by_chance = defined_mean(np.array(self._words))
        fair, n_cells = lead(words - by_chance), len(self._words)
        note = f"Per-word ρ in {', '.join(HUMAN)}, minus that of other words. {_ALSO_BY_CHANCE}"
        beyond = "The same contrast, less what the predictions for other words give."
        return {
            "paper": Effect(lead(words), n_cells, note, fair=fair),
            "beyond_mean_profile": Effect(fair, n_cells, beyond),
        }

    def _cluster_tests(self) -> dict[str, Effect]:
        pairs = self._entropies.items()
        gains = {cell: text.mean - predicted.mean for cell, (text, predicted) in pairs}
        fair = {cell: gains[cell] - text.chance + other.chance for cell, (text, other) in pairs}
        gain, fair_gain = (defined_mean(list(each.values())) for each in (gains, fair))
        best = max(gains, key=lambda cell: np.nan_to_num(self._overall([cell])[0], nan=-np.inf))
        note = "Mean normalised entropy of text vectors minus that of predicted vectors."
        beyond = "The same contrast, less what chance gives with clusters of the same sizes."
        alone = f"The paper's contrast in the best cell alone. {_ALSO_BY_CHANCE}"
        return {
            "paper": Effect(gain, len(gains), f"{note} {_ALSO_BY_CHANCE}", fair=fair_gain),
            "beyond_cluster_sizes": Effect(fair_gain, len(gains), beyond),
            "best_cell": Effect(gains[best], 1, alone, fair=fair[best]),
        }


def _mean_lead(gaps: list[Draws], n_cells: int, note: str) -> Effect:
    """A mean can hold on the strength of one pair, so the note gives their range."""
    low, high = (end([gap[0] for gap in gaps]) for end in (np.min, np.max))
    if len(gaps) > 1 and not np.isnan(low):
        note += f" Its {len(gaps)} pairs range from {low:z.3f} to {high:z.3f}."
    return Effect(defined_mean(gaps), n_cells, note)


def _unit_ranks(profile: Draws, undefined: Bools) -> Draws:
    """Ranks over attributes, such that the dot product of two profiles is their Spearman's ρ."""
    ranks = midranks(np.where(undefined, np.nan, profile))
    ranks = np.nan_to_num(ranks - defined_mean(ranks))
    return ratio(ranks, np.linalg.norm(ranks, axis=0))


def _survives(verdicts: set[str]) -> str:
    if "untested" in verdicts:
        return ""
    return "yes" if verdicts == {"holds"} else "no" if "fails" in verdicts else "undecided"
