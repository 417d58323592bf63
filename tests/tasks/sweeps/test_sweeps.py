import itertools

import numpy as np
import pytest
from support.analyses import rated, space_of

from lexprobe.learners.learner import cross_validate
from lexprobe.runtime.errors import UserError
from lexprobe.study.analysis import AnalysisSettings
from lexprobe.study.learners import RidgeSettings
from lexprobe.study.study import Study, load_study
from lexprobe.tasks.benchmarks.items import Items
from lexprobe.tasks.benchmarks.outcomes import Outcomes
from lexprobe.tasks.ratings.align import shared_words
from lexprobe.tasks.sweeps.columns import TABLES
from lexprobe.tasks.sweeps.halves import Task, benchmark_task, choose, halves, ratings_task
from lexprobe.tasks.sweeps.tables import write_sweep_tables
from lexprobe.tasks.sweeps.variance import variance_shares

ANALYSIS = AnalysisSettings(bootstrap=0)


def study_of(model, **rest):
    return load_study({"corpora": {"c": {"path": "c.txt"}}, "models": {"m": model}, **rest})


def task_of(per_item, units=None):
    size = len(next(iter(per_item.values())))
    units = np.arange(size) if units is None else units

    def score(space, rows, _):
        return np.array([per_item[space][rows].mean() if len(rows) else np.nan])

    return Task("mean", units, np.ones(size, bool), score, (-9, 9), lambda d, *_: d[[0, 0, 0]])


def test_shares_are_the_gains_in_r_squared_of_regressions_on_dummies():
    scores = np.random.default_rng(0).normal(size=(2, 3, 4, 2))
    cells, y = np.indices(scores.shape).reshape(4, -1), scores.ravel()

    def explained(*terms):
        codes = [np.ravel_multi_index(cells[list(t)], np.take(scores.shape, t)) for t in terms]
        x = np.hstack([np.eye(code.max() + 1)[code] for code in codes])
        return 1 - np.var(y - x @ np.linalg.lstsq(x, y)[0]) / np.var(y)

    shares, pairs = variance_shares(scores, "012"), list(itertools.combinations(range(3), 2))
    for i in range(3):
        assert shares[str(i)] == pytest.approx(explained([i]))
    for i, j in pairs:
        assert shares[f"{i} × {j}"] == pytest.approx(explained([i, j]) - explained([i], [j]))
    assert shares["three or more"] == pytest.approx(explained([0, 1, 2]) - explained(*pairs))
    assert shares["seed"] == pytest.approx(1 - explained([0, 1, 2]))


def test_equal_scores_have_no_shares():
    assert np.isnan(list(variance_shares(np.full((3, 2, 1), 0.1), "ab").values())).all()


def test_choosing_among_noise_gains_nothing_on_the_other_half():
    random, rows = np.random.default_rng(0), []
    for _ in range(100):
        noise = {str(n): random.normal(size=50) for n in range(30)}
        rows.append(choose(task_of(noise), [[space] for space in noise], ANALYSIS)[1])
    assert np.mean([row["choosing_score"] for row in rows]) > 0.35
    assert np.mean([row["score"] for row in rows]) == pytest.approx(0, abs=0.06)
    assert np.mean([row["gain"] for row in rows]) == pytest.approx(0, abs=0.08)


@pytest.mark.parametrize("planted", [0, 1])
def test_a_sweep_over_ratings_gains_only_where_a_space_knows_them(planted):
    rng, verdicts = np.random.default_rng(0), []
    for seed in range(40):
        ratings = rated(rng.normal(size=(80, 3)))
        spaces = {f"s{n}": space_of(ratings.words, rng.normal(size=(80, 60))) for n in range(5)}
        spaces["s0"].vectors[:, :3] += 5 * planted * ratings.values
        found, ridge = shared_words(ratings, spaces), RidgeSettings()
        problems = {name: found.problem(name, space) for name, space in spaces.items()}
        predicted = {name: cross_validate(one, ridge, threads=1) for name, one in problems.items()}
        analysis = AnalysisSettings(bootstrap=200, seed=seed)
        task = ratings_task(found, predicted, ridge, analysis)
        _, row = choose(task, [[name] for name in spaces], analysis)
        verdicts.append([row["gain_low"] > 0, row["gain_high"] < 0, row["low"] > 0])
    gains, losses, above_chance = np.sum(verdicts, axis=0)
    assert losses <= 3
    assert min(gains, above_chance) == 40 if planted else max(gains, above_chance) <= 3


def test_a_tie_does_not_go_to_the_first_setting():
    task = task_of(dict.fromkeys("abcd", np.zeros(10)))
    seeds = [AnalysisSettings(bootstrap=0, seed=seed) for seed in range(30)]
    assert {choose(task, list("abcd"), one)[0] for one in seeds} == {0, 1, 2, 3}


@pytest.mark.parametrize(("n_items", "high"), [(8, np.nan), (40, 1 - 0.025 ** (1 / 20))])
def test_a_chosen_setting_has_a_chance_level_and_no_interval_of_width_zero(n_items, high):
    items = Items({"target": ["t"] * n_items, "choices": [[*"abcd"]] * n_items}, [], kind="choice")
    analysis = AnalysisSettings(bootstrap=20)
    task = benchmark_task(items, {"wrong": Outcomes.of(np.zeros(n_items))}, analysis)
    row = choose(task, [["wrong"]], analysis)[1]
    assert [row["score"], row["chance"], row["high"]] == pytest.approx([0, 0.25, high], nan_ok=True)


def test_no_unit_is_in_both_halves():
    units = np.arange(60) // 6
    first, second = halves(task_of({"a": np.zeros(60)}, units), 1)
    assert sorted([*first, *second]) == list(range(60))
    assert len(set(units[first])) == len(set(units[second])) == 5


def test_the_tables_find_a_planted_effect(tmp_path):
    sweep = {"window": [2, 5, 10], "dim": [10, 20]}
    study = study_of({"kind": "count", "sweep": sweep}, seeds=[1, 2])
    random = np.random.default_rng(0)
    planted = {
        name: (model.window == 5) + 0.3 * (model.dim == 10) + random.normal(0, 0.05, 40)
        for name, model in study.trained_spaces().items()
    }
    tasks = [("planted", task_of(planted)), ("void", task_of(dict.fromkeys(planted, np.zeros(0))))]
    write_sweep_tables(study.grids(), tasks, ANALYSIS, tmp_path)
    best, variance, values = (
        TABLES[f"sweep_{name}"].read(tmp_path).set_index("task")
        for name in ("best", "variance", "values")
    )
    assert best["chosen"].to_dict() == {"planted": "window=5 dim=10", "void": ""}
    assert best.loc["planted", "score"] == pytest.approx(1.3, abs=0.03)
    shares = variance.loc["planted"].set_index("effect")["share"].to_dict()
    expected = {"window": 0.908, "dim": 0.092, "window × dim": 0, "seed": 0}
    assert shares == pytest.approx(expected, abs=0.01)
    means = values.loc["planted"].set_index(["setting", "value"])["mean"]
    assert means["window", "5"] == pytest.approx(1.15, abs=0.02)


def test_a_sweep_expands_into_named_models_and_survives_its_own_dump():
    sweep = {"exponent": ["0", "0.5"], "weighting": ["ppmi"]}
    study = study_of({"kind": "count", "dim": 7, "sweep": sweep}, seeds=[1, 3])
    variants = study.model_variants()
    assert list(variants) == [
        f"m~exponent={exponent}~weighting=ppmi{seed}"
        for exponent in ("0", "0.5")
        for seed in ("", "~seed=3")
    ]
    assert [(m.dim, m.exponent, m.seed) for m in variants.values()][1] == (7, 0, 3)
    assert Study.model_validate(study.model_dump(mode="json")).model_variants() == variants


def test_combinations_that_differ_in_an_idle_key_are_equal():
    sweep = {"context": ["window", "documents"], "window": [2, 5]}
    first, second, third, fourth = (
        study_of({"kind": "count", "sweep": sweep}).model_variants().values()
    )
    assert first != second
    assert third == fourth


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ({"sweep": {"windw": [1]}}, "'windw' cannot be swept.*window"),
        ({"sweep": {"seed": [1, 2]}}, "the study's `seeds`"),
        ({"sweep": {"dim": []}}, "at least one value"),
        ({"sweep": {"dim": [5, "5"]}}, "dim=5 comes up twice"),
        ({"sweep": {"dim": [5, "many"]}}, "sweep: dim: .*'many'"),
        ({"dim": 5, "sweep": {"dim": [5, 6]}}, "both set and swept"),
        ({"sweep": {"dim": [*range(1, 100)], "window": [*range(1, 100)]}}, "9,801 combinations"),
        ({"context": "documents", "sweep": {"window": [2, 5]}}, "'window' has no effect"),
        ({"sweep": {"similarity": ["cosine", "lin"]}}, "with similarity=lin"),
    ],
)
def test_a_bad_sweep_is_refused_by_name(model, message):
    with pytest.raises(UserError, match=f"models.m.*{message}"):
        study_of({"kind": "count", **model})
