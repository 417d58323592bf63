"""Of every kind of benchmark: noise passes no test, a planted effect does, and a score does not
depend on the axes of a space or on how a table is written."""

from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom, ortho_group
from support.benchmarks import items_of, random_space_of, scores, words, write_rows

from lexprobe.spaces.space import Space
from lexprobe.study.analysis import AnalysisSettings
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.tasks.benchmarks import chapter as benchmarks_chapter
from lexprobe.tasks.benchmarks.comparison import Comparison
from lexprobe.tasks.benchmarks.outcomes import Outcomes
from lexprobe.tasks.benchmarks.score import score_items
from lexprobe.tasks.benchmarks.views import by_main_method
from lexprobe.tasks.phrases import chapter as composition_chapter
from lexprobe.tasks.sweeps.halves import benchmark_task, choose

COLOURS = ["cyan", "mauve", "ochre", "teal"]
NAMES = [*COLOURS, *words(116)]
N_TOPICS, N_RUNS = 4, 80


def tables():
    """Word n is about topic n % 4. As in real sets, each word comes up in many items."""
    w, rng = NAMES, np.random.default_rng(0)
    fame = rng.normal(size=len(w))

    def alike(a, b):
        return (a - b) % N_TOPICS == 0

    def rating(a, b):
        return round(4 + 4 * alike(a, b) + fame[a] + fame[b])

    def rated(a, b):
        return [rating(a, b) + int(error) for error in rng.integers(3, size=3)]

    nouns, verbs = range(40, 120), range(4, 36)
    return {
        "similarity": [
            ["word1", "word2", "score"],
            *([w[a], w[b], rating(a, b)] for a, b in combinations(verbs, 2)),
        ],
        "choice": [
            ["target", "a", "b", "c", "d", "answer"],
            *(
                [w[n], w[4 + n % 16], *(w[40 + (n + k) % 80] for k in (1, 2, 3)), "a"]
                for n in nouns
            ),
        ],
        "priming": [
            ["prime", "target", "relation", "effect"],
            *(
                [w[4 + (n if n % 3 else n + 4) % 16], w[n], f"r{n // 80}", rating(n, n)]
                for n in nouns
                for _ in range(3)
            ),
        ],
        "analogy": [
            ["a", "b", "c", "d"],
            *([w[a], w[a + 1], w[c], w[c + 1]] for a, c in product(nouns[:40:4], nouns[40::4])),
        ],
        "relations": [
            ["concept", "relation", "relatum"],
            *([w[a], f"r{b % N_TOPICS}", w[b]] for a, b in product(verbs[:16], nouns[:40])),
        ],
        "categorisation": [["word", "category"], *([w[n], f"c{n % N_TOPICS}"] for n in nouns)],
        "colour": [["noun", "colour"], *([w[n], w[n % N_TOPICS]] for n in nouns)],
        "colour_phrases": [
            ["colour", "noun", "label"],
            *([w[(n + k) % N_TOPICS], w[n], 1 - k] for n in nouns for k in (0, 1)),
        ],
        "phrases": [
            ["verb", "subject", "landmark", "score"],
            *(
                [w[v], w[n], w[v + k], score]
                for v, k in product(verbs[::2], (4, 5))
                for n in nouns[v::16]
                for score in rated(v, v + k)
            ),
        ],
        "acceptability": [
            ["adjective", "noun", "score"],
            *([w[a], w[n], s] for a, n in product(verbs[:16], nouns[:16]) for s in rated(a, n)),
        ],
    }


TABLES = tables()


def noise(seed):
    """As in real spaces, some words are near to all others."""
    space = random_space_of(NAMES, 12, seed)
    space.vectors[:, 0] = np.random.default_rng([seed, 1]).exponential(2, len(NAMES))
    return space


def planted(strength, seed=0):
    """Words of a topic are alike, and each has a twin in every other topic, for analogies."""
    space, at = noise(seed), np.arange(len(NAMES))
    twins = random_space_of(NAMES, 12, 99).vectors[at // N_TOPICS]
    vectors = space.vectors + strength * (twins / 3 + 3 * np.eye(12)[1 + at % N_TOPICS])
    vectors[: len(COLOURS)] = 3 * np.eye(12)[1 : 1 + len(COLOURS)]  # not a sample of words
    return Space(NAMES, vectors.astype(np.float32))


def is_rare(events, level):
    """No more often than that level gives in 99 of 100 tries."""
    return np.sum(events) <= binom.ppf(0.99, len(events), level)


@pytest.fixture
def benchmark(kind, tmp_path):
    """Gives the items, and what scores a space on them."""
    path = write_rows(tmp_path / "items.tsv", TABLES[kind])
    items, settings = items_of(path, kind=kind), BenchmarkSettings(path=path)
    return items, lambda space: score_items(items, space, settings, threads=1)


def compared(items, outcomes, seed=0):
    named = {f"c/{number}": own for number, own in enumerate(outcomes)}
    return Comparison("test", items, named, None, 0.5, AnalysisSettings(bootstrap=200, seed=seed))


def main_method(by_method):
    return dict([next(iter(by_method.items()))])


@pytest.mark.parametrize("kind", TABLES)
def test_noise_is_neither_above_nor_below_chance_and_a_planted_effect_is_above(benchmark):
    items, score = benchmark
    rows = pd.DataFrame(
        next(compared(items, [score(noise(seed))], seed).scores()) for seed in range(N_RUNS)
    )
    assert is_rare(rows["low"] > rows["chance"], 0.025)
    assert is_rare(rows["p"] < 0.05, 0.05)
    assert is_rare(rows["p"] > 0.95, 0.05)
    if items.kind != "relations":  # whose chance is a baseline: always the commonest relation
        assert is_rare(rows["high"] < rows["chance"], 0.025)
    found = next(compared(items, [score(planted(4))]).scores())
    assert found["low"] > found["chance"]
    assert found["p"] < 0.001 or items.kind != "priming"


@pytest.mark.parametrize("kind", TABLES)
def test_equally_good_spaces_are_not_told_apart_and_a_better_one_is(benchmark):
    items, score = benchmark
    strength = 4 if items.kind == "analogy" else 0.4
    alike = [main_method(score(planted(strength, seed))) for seed in range(N_RUNS + 1)]
    gaps = [next(compared(items, alike[at : at + 2], at).differences()) for at in range(N_RUNS)]
    assert is_rare([gap["low"] > 0 for gap in gaps], 0.05)
    unlike = [main_method(score(space)) for space in (noise(0), planted(4))]
    (gap,) = compared(items, unlike).differences()
    assert (gap["model"], gap["low"] > 0) == ("1", True)


@pytest.mark.parametrize("kind", ["choice", "colour_phrases"])
def test_a_sweep_over_noise_gains_nothing(benchmark):
    items, score = benchmark
    spaces = {str(seed): next(iter(score(noise(seed)).values())) for seed in range(5 * N_RUNS)}
    spaces["planted"] = next(iter(score(planted(4)).values()))

    def best_of(names, seed):
        analysis = AnalysisSettings(bootstrap=200, seed=seed)
        task = benchmark_task(items, {str(name): spaces[str(name)] for name in names}, analysis)
        return choose(task, [[str(name)] for name in names], analysis)[1]

    rows = pd.DataFrame(best_of(range(5 * run, 5 * run + 5), run) for run in range(N_RUNS))
    assert is_rare(rows["low"] > rows["chance"], 0.025)
    assert is_rare(rows["gain_low"] > 0, 0.025)
    assert is_rare(rows["gain_high"] < 0, 0.025)
    assert best_of([0, 1, 2, "planted"], 0)["gain_low"] > 0


@pytest.mark.parametrize("kind", ["relations"])
def test_chance_for_a_relation_is_how_often_it_is_the_answer(benchmark):
    items, _ = benchmark
    always = {"pair": Outcomes.of(np.zeros(len(items)))}
    for row in compared(items, [always]).scores():
        assert row["score"] == pytest.approx(row["chance"])


@pytest.mark.parametrize("kind", ["priming"])
def test_the_best_of_many_spaces_of_noise_shows_no_priming(benchmark):
    items, score = benchmark

    def shows_priming(spaces):
        comparison = Comparison("test", items, spaces, None, 0.5, AnalysisSettings(bootstrap=0))
        table, gaps = pd.DataFrame(comparison.scores()), pd.DataFrame(comparison.differences())
        text = " ".join(benchmarks_chapter._findings(table, gaps, by_main_method(table)))
        return "shows priming for 0" not in text

    # Independent pairs, on which p is exact and leaves no room for the choice of a space.
    items = replace(items.take(np.arange(0, len(items), 3)), links=None)
    rng = np.random.default_rng(0)
    runs = [
        {f"c/{n}": {"": Outcomes.of(rng.normal(size=(len(items), 3)))} for n in range(21)}
        for _ in range(8)
    ]
    assert is_rare([*map(shows_priming, runs)], 0.05)
    real = score(planted(4))[""]
    assert shows_priming(runs[0] | {"c/real": {"": Outcomes(real.values[::3], real.covered[::3])}})


def test_the_choice_of_a_space_puts_no_model_behind_or_ahead_of_addition():
    rng, reach, findings = np.random.default_rng(0), 1.96 * 2**0.5, []
    common = {"benchmark": "b", "corpus": "c", "metric": "m", "n_used": 9, "n_total": 9}
    for _ in range(N_RUNS):
        rows = pd.DataFrame(
            {"model": str(n), "method": method, "score": score, "over_additive": gap, **common}
            for n, (added, other) in enumerate(rng.normal(size=(30, 2)))
            for method, score, gap in [("additive", added, np.nan), ("x", other, other - added)]
        )
        gaps = rows["over_additive"]
        rows = rows.assign(low=0, high=0, additive_low=gaps - reach, additive_high=gaps + reach)
        findings.append(composition_chapter._finding(rows))
    for verdict in "Ahead", "Behind":
        assert is_rare([verdict in text for text in findings], 0.025)


def rotated(space, table):
    turn = ortho_group.rvs(space.dim, random_state=0).astype(np.float32)
    return Space(space.words, space.vectors @ turn), table


def reordered(space, table):
    rng = np.random.default_rng(0)
    rows = [table[0], *(table[1 + at] for at in rng.permutation(len(table) - 1))]
    return space.subset(rng.permutation(len(space.words))), rows


def in_other_units(space, table):
    if table[0][-1] not in ("score", "effect"):
        return space, table
    return space, [table[0], *([*row[:-1], round(0.1 * row[-1] + 0.7, 1)] for row in table[1:])]


def in_capitals(space, table):
    return space, [[str(cell).upper() for cell in row] for row in table]


def partly_capitalised(space, table):
    return space, [[str(c).title() if n % 3 else c for c in row] for n, row in enumerate(table)]


@pytest.mark.parametrize("kind", TABLES)
def test_a_score_depends_on_nothing_else(kind, tmp_path):
    def numbers(space, table):
        rows = scores(space, write_rows(tmp_path / "items.tsv", table), kind=kind)
        frame = pd.DataFrame(rows).T.sort_index()
        return frame[["score", "low", "high", "chance", "p", "n_used"]].astype(float)

    space = planted(4 if kind == "analogy" else 0.5)
    expected = numbers(space, TABLES[kind])
    for change in rotated, reordered, in_other_units, in_capitals, partly_capitalised:
        # Multiplication is by definition about the axes.
        kept = ~expected.index.str.contains("multiplicative") | (change is not rotated)
        found = numbers(*change(space, TABLES[kind]))
        pd.testing.assert_frame_equal(found[kept], expected[kept], atol=1e-4, obj=change.__name__)
