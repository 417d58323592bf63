from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import rankdata, spearmanr
from sklearn.metrics import roc_auc_score
from support.benchmarks import as_sparse, random_space_of
from support.parsed_phrases import parsed_store

from lexprobe.compose.mixtures import unit_or_nan
from lexprobe.compose.phrases.observe import observe_phrases
from lexprobe.compose.phrases.observed import Examples
from lexprobe.compose.phrases.occurrences import find_phrases
from lexprobe.compose.phrases.phrase_types import ADJECTIVE_NOUN
from lexprobe.runtime.errors import UserError
from lexprobe.spaces.train import train_space
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.study.composition import FittedSettings, LexicalFunctionSettings, WeightedSettings
from lexprobe.study.models import CountSettings
from lexprobe.tasks.benchmarks.kind import Trial, kind_named
from lexprobe.tasks.benchmarks.sample import Sample
from lexprobe.tasks.evaluate import evaluate
from lexprobe.tasks.phrases.composed import score_composed
from lexprobe.tasks.reading import read_items

FITTED = {"weighted": WeightedSettings(), "function": LexicalFunctionSettings()}
WORDS = [f"w{letter}" for letter in "abcdefghijklmnopqrst"]
SPACE = random_space_of(WORDS, dim=6)


@pytest.fixture
def read(tmp_path):
    def read(text, kind="phrases"):
        (tmp_path / "items.txt").write_text(text, encoding="utf-8", newline="")
        settings = BenchmarkSettings(path=tmp_path / "items.txt", kind=kind)
        return read_items(settings), settings

    return read


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("phrases")
    store = parsed_store(folder)
    space = train_space(store, CountSettings(dim=12, window=5), folder / "space", threads=1)
    return store, space, observe_phrases(store, space, FittedSettings(), threads=1)


def drawn(store, kind):
    settings = BenchmarkSettings(corpus="mine", kind=kind)
    return read_items(settings, store.folder), settings


def scores(space, items, settings):
    rows = evaluate(space, items, settings)
    return {(row["method"], row["metric"], row["subset"]): row for row in rows}


@pytest.mark.parametrize(
    "text",
    [
        "phrase1,phrase2,score,type\nuse null,win war,1.5,verb_object\n"
        "use null,win war,2,verb_object\n",
        "Mine\r\n\r\nType;Rating;Phrase 1;Phrase 2\r\nVerb-Object;1,5;USE NULL;WIN  WAR\r\n"
        "verb object;2;USE NULL;WIN WAR\r\n",
        "participant type ver s1lemma1 s1lemma2 s2lemma1 s2lemma2 rating\r\r\n"
        "p1 verbobjects 2 null use war win 1.5\r\r\np2 verbobjects 2 null use war win 2\r\r\n",
    ],
)
def test_layouts_of_pairs_give_the_same_items(read, text):
    items, _ = read(text)
    meant = dict(zip(items.words, items.word_table("nearest").read(None), strict=True))
    phrases = {
        name: [[meant[word].casings[0] for word in words] for words in items.columns[name]]
        for name in ("phrase", "other")
    }
    assert items.columns | phrases == {
        "phrase": [["use", "null"]],
        "other": [["win", "war"]],
        "type": ["verb_object"],
        "ratings": [[1.5, 2]],
    }


def test_a_landmark_takes_the_place_of_its_verb(read):
    items, _ = read(
        "verb,subject,object,landmark,input\ndraw,child,cat,sketch,7\ndraw,child,cat,pull,1\n"
        "run,nose,,drip,6\n"
    )
    assert items.columns["other"] == [
        ["child", "sketch", "cat"],
        ["child", "pull", "cat"],
        ["nose", "drip"],
    ]
    assert items.subsets == ["subject_verb_object", "subject_verb_object", "subject_verb"]
    assert items.units == [0, 0, 1]


def test_types_of_phrase_are_correlated_apart(read):
    rng, space = np.random.default_rng(1), SPACE
    types = ["noun_noun"] * 8 + ["verb_object"] * 12 + ["subject_verb"]  # the last has no ρ
    rows = ["{} {},{} {},".format(*rng.choice(WORDS, 4, replace=False)) for _ in types]
    ratings = rng.integers(1, 8, len(types))
    lines = [
        f"{row}{rating},{name}" for row, rating, name in zip(rows, ratings, types, strict=True)
    ]
    items, settings = read("\n".join(["phrase1,phrase2,score,type", *lines]))
    cosines = kind_named("phrases").score(Trial(items, space, settings))["additive"].values
    first, second = (spearmanr(cosines[own], ratings[own])[0] for own in np.s_[:8, 8:20])
    row = scores(space, items, settings)["additive", "spearman_within_types", ""]
    assert row["main"]
    assert row["score"] == pytest.approx((8 * first + 12 * second) / 20)
    assert row["low"] < row["score"] < row["high"]


def test_without_a_header_or_types_the_length_tells(read):
    items, _ = read("red moon\tbig sun\t3\nred moon\teclipse\t4\nbig red moon\tbig sun\t5\n")
    assert items.subsets == ["adjective_noun", "adjective_noun", "other"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("a b,c d,2,verb_objet", "line 3.*Did you mean 'verb_object'"),
        ("a b,c the d,2,verb_object", "line 3.*has 2 words, and this one has 3"),
        ("a b,c d,high,verb_object", "line 3"),
    ],
)
def test_a_bad_row_is_named(read, row, message):
    with pytest.raises(UserError, match=message):
        read(f"phrase1,phrase2,score,type\na b,c d,1,noun_noun\n{row}\ne f,g h,3,noun_noun\n")


def test_a_row_of_totals_is_no_phrase_to_judge(read):
    with pytest.raises(UserError, match="line 4: 'Total' is one word"):
        read("phrase,score\nred moon,6\nred idea,2\nTotal,8\n", "acceptability")


@pytest.mark.parametrize(
    ("name", "n_items", "n_ratings", "first"),
    [
        ("mitchell_lapata_2010", 324, 5832, ["use", "knowledge"]),
        ("mitchell_lapata_2008", 120, 3600, ["thought", "stray"]),
        ("grefenstette_sadrzadeh_2011", 199, 2500, ["family", "provide", "home"]),
    ],
)
def test_the_published_sets(real_data, name, n_items, n_ratings, first):
    real_data(name)
    columns = read_items(BenchmarkSettings(dataset=name)).columns
    assert (len(columns["phrase"]), sum(map(len, columns["ratings"]))) == (n_items, n_ratings)
    assert columns["phrase"][0] == first


@pytest.mark.parametrize("sparse", [False, True])
def test_correlations_are_scipys_on_single_ratings_and_on_means(read, sparse):
    rng, space = np.random.default_rng(1), SPACE
    pairs = np.array([rng.choice(20, 4, replace=False) for _ in range(30)])
    item = np.repeat(np.arange(30), rng.integers(1, 5, 30))
    ratings = rng.integers(1, 8, len(item))
    lines = [
        "{} {},{} {},{}".format(*(WORDS[at] for at in pairs[i]), rating)
        for i, rating in zip(item, ratings, strict=True)
    ]
    a, b, c, d = space.vectors[pairs.T]
    if sparse:
        space = as_sparse(space)
    found = scores(space, *read("\n".join([*lines, "wa unseen,wb wc,7\n"])))
    means = np.bincount(item, ratings) / np.bincount(item)
    sides = {"additive": (a + b, c + d), "multiplicative": (a * b, c * d), "head": (b, d)}
    for method, (first, second) in sides.items():
        cosines = np.vecdot(unit_or_nan(first), unit_or_nan(second))
        row = found[method, "spearman", ""]
        assert row["score"] == pytest.approx(spearmanr(cosines[item], ratings)[0])
        assert (row["n_used"], row["n_total"]) == (30, 31)
        row = found[method, "spearman_means", ""]
        assert row["score"] == pytest.approx(spearmanr(cosines, means)[0])


def test_more_raters_who_agree_do_not_narrow_the_interval(read):
    lines = "".join(f"wa {WORDS[n]},wb {WORDS[n - 1]},{n % 7}\n" for n in range(20))
    once, often = (scores(SPACE, *read(lines * n)) for n in (1, 10))
    key = "additive", "spearman", ""
    assert once[key]["low"] == pytest.approx(often[key]["low"])


@pytest.mark.parametrize("kind", ["phrases", "acceptability"])
def test_without_any_known_word_scores_are_undefined(read, kind):
    text = {"phrases": "a b,c d,1\nc b,a d,2\n", "acceptability": "a b,1\nc d,0\n"}[kind]
    rows = scores(SPACE, *read(text, kind)).values()
    assert {(row["n_used"], np.isnan(row["score"])) for row in rows} == {(0, True)}


@pytest.mark.parametrize("n_levels", [2, 5])
def test_acceptability_against_a_slow_version(read, n_levels):
    space, gold = SPACE, np.arange(17) % n_levels
    lines = [f"{WORDS[n % 3]},{WORDS[n + 3]},{gold[n]}" for n in range(17)]
    found = scores(space, *read("\n".join(["adjective,noun,score", *lines, ""]), "acceptability"))
    expected = {"cosine": [], "length": [], "density": []}
    for n in range(17):
        phrase = space.vectors[n % 3] + space.vectors[n + 3]
        cosines = unit_or_nan(space.vectors) @ unit_or_nan(phrase)
        expected["cosine"].append(cosines[n + 3])
        expected["length"].append(np.linalg.norm(phrase))
        expected["density"].append(np.sort(np.delete(cosines, [n % 3, n + 3]))[-10:].mean())
    for name, values in expected.items():
        if n_levels == 2:
            metric, score = f"auc_{name}", roc_auc_score(gold, values)
        else:
            metric, score = f"spearman_{name}", spearmanr(gold, values)[0]
        assert found["additive", metric, ""]["score"] == pytest.approx(score)


def test_unattested_pairs_have_the_attested_ones_words(corpus):
    store, space, _ = corpus
    items, settings = drawn(store, "acceptability")
    seen = {(store.words[a], store.words[n]) for a, n in find_phrases(store, ADJECTIVE_NOUN).words}
    assert [tuple(pair) in seen for pair in items.columns["phrase"]] == items.columns["gold"]
    found = scores(space, items, settings)
    assert found["additive", "auc_cosine", ""]["score"] > 0.9
    assert found["head", "auc_cosine", ""]["score"] == 0.5
    assert found["head", "auc_length", ""]["score"] == 0.5


def test_held_out_ranks_against_a_slow_version(corpus):
    store, space, observed = corpus
    items, settings = drawn(store, "held_out")
    outcomes, _ = score_composed(Trial(items, space, settings), FITTED, observed)
    rows = [tuple(map(space.rows.get, words)) for words in items.columns["phrase"]]
    seen = [observed[name] for name in items.subsets]
    targets = [one.vectors[one.places[own]] for one, own in zip(seen, rows, strict=True)]
    expected = []
    for item, own in enumerate(rows):
        candidates = unit_or_nan(np.vstack([targets, np.delete(space.vectors, own, axis=0)]))
        expected.append(rankdata(-candidates @ space.vectors[[*own]].sum(axis=0))[item])
    assert outcomes["additive"].values[:, 0].tolist() == expected

    def metrics(method, rows):
        sample = Sample(items, outcomes[method], rows)
        return {metric.name: metric.draws[0] for metric in kind_named("held_out").metrics(sample)}

    for n in (len(items), len(items) - 1):
        assert metrics("additive", np.arange(n))["median_rank"] == np.median(expected[:n])
    every = np.arange(len(items))
    assert metrics("function", every)["cosine"] > metrics("additive", every)["cosine"]
    assert np.isnan([*metrics("additive", every[:0]).values()]).all()


def test_observed_vectors_of_noise_are_ranked_by_chance(corpus):
    store, space, observed = corpus
    items, settings = drawn(store, "held_out")
    rng = np.random.default_rng(0)

    def main_metric(space, observed):
        outcomes = score_composed(Trial(items, space, settings), {}, observed)[0]["additive"]
        sample = Sample(items, outcomes, np.arange(len(items)), 200)
        metric = next(kind_named("held_out").metrics(sample))
        score, low, _ = sample.resampling.interval(metric.draws, metric.bounds, 0.95)
        return score - metric.chance, low > metric.chance

    def noise(one):
        return replace(one, vectors=rng.normal(size=one.vectors.shape).astype(np.float32))

    runs = [
        main_metric(noise(space), {name: noise(seen) for name, seen in observed.items()})
        for _ in range(40)
    ]
    leads, is_above = np.transpose(runs)
    assert is_above.sum() <= 3
    assert abs(leads.mean()) < 3 * leads.std() / 40**0.5
    assert main_metric(space, observed)[1]


def test_held_out_phrases_are_refused_outside_a_study(corpus):
    store, space, _ = corpus
    with pytest.raises(UserError, match="in a study"):
        evaluate(space, *drawn(store, "held_out"))


def test_no_test_phrase_is_fitted_to(corpus, read):
    _, space, observed = corpus
    tested = "adjective_noun", "subject_verb_object"
    lines = [
        ",".join([*(" ".join(space.words[w] for w in words) for words in pair), str(at), name])
        for name in tested
        for at, pair in enumerate(observed[name].words[:8].reshape(4, 2, -1))
    ]
    items, settings = read("\n".join(["phrase1,phrase2,score,type", *lines, ""]))

    def outcomes(spoilt):
        changed = dict(observed)
        for name in tested:
            vectors = observed[name].vectors.copy()
            vectors[spoilt] *= -1
            changed[name] = Examples(observed[name].words, observed[name].counts, vectors)
        found, _ = score_composed(Trial(items, space, settings), FITTED, changed)
        return np.array([found[method].values for method in FITTED])

    clean = outcomes(slice(0))
    assert np.array_equal(outcomes(slice(8)), clean)
    assert (outcomes(slice(8, 16)) != clean).all()


def test_without_observed_phrases_fitted_models_are_left_out(read):
    items, settings = read("wa wb,wc wd,1\nwa wc,wb wd,2\n")
    models = {**FITTED, "given": WeightedSettings(weights=(1, 2))}
    assert [*score_composed(Trial(items, SPACE, settings), models, None)[0]] == ["given"]
