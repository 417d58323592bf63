from collections import Counter
from dataclasses import replace
from itertools import chain, combinations, pairwise

import numpy as np
import pytest
from scipy.linalg import orthogonal_procrustes
from scipy.stats import ortho_group
from support import change as planted
from support.benchmarks import random_space_of
from support.stores import PARAGRAPH, store_of

from lexprobe.corpus.annotation import Annotation, Parses
from lexprobe.corpus.build import build_store
from lexprobe.runtime.errors import UserError
from lexprobe.spaces.space import Space
from lexprobe.study.change import Comparison, Control
from lexprobe.study.corpora import CorpusSettings
from lexprobe.study.models import CountSettings
from lexprobe.study.study import load_study
from lexprobe.tasks.change.align import align, distances, procrustes
from lexprobe.tasks.change.breadth import context_terms, spreads
from lexprobe.tasks.change.corpora import compare_corpora
from lexprobe.tasks.change.excess import Moves, expected_by_chance
from lexprobe.tasks.change.splits import control_store
from lexprobe.tasks.change.tables import broader_and_narrower, discoveries
from lexprobe.tasks.texts import text_units
from lexprobe.tasks.texts.text_units import unit_ends


def compare(a, b, work, threads=1, **settings):
    corpora = CorpusSettings(path=a), CorpusSettings(path=b)
    model = CountSettings(**planted.SMALL_MODEL)
    return compare_corpora(*corpora, model, Comparison(**settings), work, threads=threads)


def random_space(n_words, dim, seed=0):
    space = random_space_of([f"w{n}" for n in range(n_words)], dim, seed)
    return replace(space, counts=np.full(n_words, 50))


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    return planted.write_corpora(tmp_path_factory.mktemp("texts"))


@pytest.fixture(scope="module")
def found(texts, tmp_path_factory):
    return compare(*texts, tmp_path_factory.mktemp("work"), top=3, words=["T0W0"])


def test_a_planted_change_leads_and_has_each_corpus_s_neighbours(found):
    moved = discoveries(found.tables.moved)
    assert moved["word"][0] == planted.MOVER
    assert {*moved["word"][:3]} == set(planted.BEFORE)
    assert len(moved) <= 5
    for side, topic in ("a", "t0"), ("b", "t5"):
        assert {word[:2] for word in moved[f"neighbours_{side}"][0].split(", ")} == {topic}
    shown = found.tables.moved.query("neighbours_a != ''")
    assert set(shown["word"]) == {*planted.BEFORE, "t0w0"}


def test_planted_broadening_and_narrowing_are_found(found):
    broader, narrower = broader_and_narrower(found.tables.breadth)
    assert (broader["word"].iloc[0], narrower["word"].iloc[0]) == ("007", "café")
    assert len(broader) + len(narrower) <= 4
    assert planted.MOVER not in {*broader["word"], *narrower["word"]}


def test_raw_change_follows_frequency_but_the_excess_does_not(found):
    still = found.tables.moved[~found.tables.moved["word"].isin(planted.BEFORE)]
    rho = still[["count_a", "distance", "p"]].corr("spearman")["count_a"]
    assert rho["distance"] < -0.6
    assert abs(rho["p"]) < 0.2


def test_a_single_changed_word_survives_the_correction(tmp_path):
    a, b = (
        planted.write_texts(tmp_path / str(topic), planted.paragraphs(topic, {"one": [topic]}))
        for topic in (1, 2)
    )
    moved = compare(a, b, tmp_path / "work").tables.moved
    assert discoveries(moved)["word"].tolist() == ["one"]


@pytest.fixture(scope="module")
def books():
    return [planted.book(seed) for seed in range(24)]


def compare_files(a, b, folder, **settings):
    """`a` and `b` have the books of each file."""
    for side, files in ("a", a), ("b", b):
        (folder / side).mkdir(parents=True)
        for number, own in enumerate(files):
            (folder / side / f"{number:02}.txt").write_text("\n\n".join(chain(*own)))
    return compare(folder / "a", folder / "b", folder / "work", **settings).tables


@pytest.mark.parametrize(("n_a", "n_b"), [(5, 5), (5, 19)])
def test_books_dealt_at_random_give_no_discoveries(books, tmp_path, n_a, n_b):
    p = []
    for seed in range(4):
        files = [[books[at]] for at in np.random.default_rng(seed).permutation(24)]
        tables = compare_files(files[:n_a], files[-n_b:], tmp_path / str(seed))
        assert tables.summary[["n_moved", "n_broader", "n_narrower"]].eq(0).all(axis=None)
        p.append([table["p"].dropna() for table in (tables.moved, tables.breadth)])
    for own in map(np.concatenate, zip(*p, strict=True)):
        assert np.mean(own < 0.05) < 0.07
        assert 0.4 < own.mean() < 0.6


@pytest.mark.parametrize(
    ("cuts_a", "cuts_b"),
    [([], []), (range(1, 12), []), ([3, 6, 9], [3, 6, 9]), (range(1, 6), range(1, 12))],
    ids=["one file a side", "one side in one file", "four files a side", "one giant file"],
)
def test_too_few_texts_give_the_same_distances_and_no_test(books, tmp_path, cuts_a, cuts_b):
    def tables_of(name, *cuts):
        a, b = (
            [side[start:end] for start, end in pairwise([0, *own, 12])]
            for side, own in zip((books[:12], books[12:]), cuts, strict=True)
        )
        return compare_files(a, b, tmp_path / name, splits=2)

    few, many = tables_of("few", cuts_a, cuts_b), tables_of("many", range(1, 12), range(1, 12))
    assert (few.tested, many.tested) == (False, True)
    for table in few.moved, few.breadth:
        assert table[["low", "high", "p", "q"]].isna().all(axis=None)
    assert few.summary[["n_moved", "n_broader", "median_expected"]].isna().all(axis=None)
    assert few.breadth["broadening"].notna().all()
    ours, theirs = (one.moved.set_index("word")["distance"].sort_index() for one in (few, many))
    assert ours.equals(theirs)
    assert len(list((tmp_path / "few/work").iterdir())) == 3  # a, b and both: no split


def test_a_named_unit_is_tested_in_one_file_a_side(tmp_path):
    files = planted.write_corpora(tmp_path, 600, n_texts=1)
    untested, tested = (
        compare(*files, tmp_path / "work", unit=unit).tables for unit in (None, "paragraph")
    )
    for table in untested.moved, discoveries(tested.moved):
        assert set(table["word"][:3]) == set(planted.BEFORE)


def test_threads_change_nothing(found, texts, tmp_path):
    again = compare(*texts, tmp_path, threads=2, top=3, words=["T0W0"])
    assert again.tables.moved.equals(found.tables.moved)
    assert again.tables.breadth.equals(found.tables.breadth)


def test_the_rotation_is_scipy_s():
    source, target = random_space(80, 7).vectors, random_space(80, 7, seed=1).vectors
    expected, _ = orthogonal_procrustes(source.astype(float), target.astype(float))
    np.testing.assert_allclose(procrustes(source, target), expected, atol=1e-10)


def test_a_rotated_and_reordered_space_has_not_changed():
    a = random_space(60, 5)
    turned = (3 * a.vectors @ ortho_group.rvs(5, random_state=1)).astype(np.float32)
    turned[59] = 0
    b = Space(a.words[::-1], turned[::-1], counts=a.counts)
    found = distances(*align(a, b, a.words[:30]), [*a.words, "absent"])
    np.testing.assert_allclose(found, [0] * 59 + [np.nan] * 2, atol=1e-6)
    with pytest.raises(UserError, match="share only 5 words"):
        align(a, b, a.words[:5])


def test_p_is_uniform_by_chance_even_for_a_word_that_one_corpus_seldom_uses():
    rng, n = np.random.default_rng(0), 6000
    counts_a = np.exp(rng.uniform(3, 9, n))
    counts_b = np.where(np.arange(n) < 1000, 25, counts_a)
    level, noise = rng.normal(0, 0.2, n), 0.1 * np.sqrt(8 / rng.chisquare(8, n))

    def moves(a, b):
        z = 1 - 0.4 * np.log(2 / (1 / a + 1 / b)) + level + noise * rng.normal(size=a.shape)
        return Moves(1 + np.tanh(z), a, b)

    mixed = np.tile((counts_a + counts_b) / 2, (3, 1))
    real, control = moves(counts_a, counts_b), moves(mixed, mixed)
    control.distances[:, -1] = control.distances[1:, -2] = np.nan
    expected = expected_by_chance(real, control, 0.9)
    assert np.isnan(expected.p).nonzero()[0].tolist() == [n - 1]
    assert np.mean(expected.p < 0.05) == pytest.approx(0.05, abs=0.012)
    assert np.mean(expected.p[:1000] < 0.05) < 0.09
    inside = (expected.low < real.distances) & (real.distances < expected.high)
    assert inside.mean() == pytest.approx(0.9, abs=0.02)


def units_of(store, unit):
    """Each unit as its tokens, with their annotation."""
    names, notes = [*store.words, *store.rare_words], store.annotation
    return [
        tuple(
            (
                names[store.ids[at]],
                notes.tags[at],
                notes.parses.heads[at],
                notes.parses.names[notes.parses.relations[at]],
            )
            for at in range(start, end)
            if store.ids[at] >= 0
        )
        for start, end in pairwise([0, *unit_ends(store, unit)])
    ]


def test_a_split_deals_out_every_unit_once_with_its_annotation(tmp_path, monkeypatch):
    monkeypatch.setattr(text_units, "_ENTRIES_AT_ONCE", 97)
    rng, stores = np.random.default_rng(0), []
    for seed, n, names in (1, 30, ["obj", "amod"]), (2, 70, ["case", "obj"]):
        (tmp_path / f"{seed}.txt").write_text("\n\n".join(planted.paragraphs(seed, {}, n)))
        corpus = CorpusSettings(path=tmp_path / f"{seed}.txt")
        store = build_store(corpus, tmp_path / str(seed), threads=1)
        tags, heads, links = rng.integers(2, size=(3, len(store.ids)))
        stores.append(replace(store, annotation=Annotation(tags, Parses(heads, links, names))))

    def made(name, **control):
        (tmp_path / name).mkdir()
        return control_store(
            stores, Control(min_count=3, unit="paragraph", **control), tmp_path / name
        )

    a, b, pooled = made("a", split=0), made("b", split=0, side="b"), made("pooled")
    original = [unit for store in stores for unit in units_of(store, "paragraph")]
    assert units_of(pooled, "paragraph") == original
    assert Counter(units_of(a, "paragraph") + units_of(b, "paragraph")) == Counter(original)
    assert (a.meta["n_tokens"], b.meta["n_tokens"]) == (1200, 2800)
    assert len(set(units_of(a, "paragraph")) & set(original[:30])) == 9  # its due of the first
    assert units_of(a, "paragraph") != units_of(made("other", split=1), "paragraph")
    for store in a, b:
        counts = np.bincount(store.ids[store.ids >= 0])
        assert store.counts.tolist() == counts[counts >= 3].tolist()
        assert (np.diff(counts) <= 0).all()
        assert len(unit_ends(store, "document")) == 2


def test_passages_of_a_parsed_corpus_keep_each_word_with_its_head(tmp_path):
    lines = "".join(f"{n}\tw{n}\t_\tX\t_\t_\t{(n < 6) * 6}\tdep\t_\t_\n" for n in range(1, 7))
    (tmp_path / "a.conllu").write_text(f"{lines}\n" * 1000)
    store = build_store(CorpusSettings(path=tmp_path / "a.conllu"), tmp_path / "a", threads=1)
    half = control_store([store, store], Control(min_count=1, split=0, unit="passage"), tmp_path)
    places = np.flatnonzero(half.ids >= 0)
    heads = half.ids[places + half.annotation.parses.heads[places]]
    assert {half.words[head] for head in heads} == {"w6"}


def spreads_of(ids, shared, words, **settings):
    store = store_of(ids[:-1], len(shared.words))
    vars(store)["rare_words"] = []
    return spreads(store, shared, words, "paragraph", Comparison(**settings), threads=1)


def test_the_spread_is_that_of_all_pairs_from_different_texts():
    texts, shared = np.random.default_rng(0).integers(12, size=(40, 9)), random_space(12, 4)
    terms, contexts = context_terms(shared), []
    for number, text in enumerate(texts):
        for at in np.flatnonzero(text == 3):
            left, right = (side[side != 3][:2] for side in (text[:at][::-1], text[at:]))
            total = terms[[*left, *right]].sum(axis=0)
            contexts.append((number, total / np.linalg.norm(total)))
    cosines = [u @ v for (i, u), (j, v) in combinations(contexts, 2) if i != j]
    ids = np.column_stack([texts, np.full(40, PARAGRAPH)]).ravel()
    found = spreads_of(ids, shared, ["w3"], context_window=2)
    assert found.spread[0] == pytest.approx(1 - np.mean(cosines), abs=1e-6)
    assert found.n[0] == len(contexts)
    assert spreads_of(ids, shared, ["w3"], max_occurrences=10).n[0] == 10


def test_the_spread_does_not_depend_on_frequency_or_bursts_and_its_error_is_honest():
    rng, shared = np.random.default_rng(0), random_space(620, 8)
    texts = []
    for word in range(20, 620):
        n_texts, repeats = [(10, 1), (100, 1), (10, 5)][word % 3]
        for _ in range(n_texts):
            texts += [*rng.integers(6, size=3), *[word] * repeats, PARAGRAPH]
    found = spreads_of(np.array(texts), shared, shared.words[21:])
    rare, frequent, bursty = (found.spread[kind::3] for kind in range(3))
    assert rare.mean() == pytest.approx(frequent.mean(), abs=0.02)
    assert bursty.mean() == pytest.approx(frequent.mean(), abs=0.02)
    for kind in range(3):
        assert 0.8 < found.variance[kind::3].mean() / found.spread[kind::3].var() < 1.6


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"corpora": ["old", "nwe"]}, "change.c.corpora: .* Did you mean 'new'"),
        ({"corpora": ["old", "old"]}, "given twice"),
        ({"corpora": ["old", "lemmas"]}, "differ in `form`"),
        ({"model": "sparse"}, "cannot be rotated"),
        ({"anchors": 300}, "cannot fix a rotation"),
    ],
)
def test_a_comparison_that_cannot_work_is_refused_on_loading(changes, message):
    lemmas = {"path": "b", "form": "lemma"}
    study = {
        "corpora": {"old": {"path": "a"}, "new": {"path": "b"}, "lemmas": lemmas},
        "models": {"m": {"kind": "sgns"}, "sparse": {"kind": "count", "reduction": "none"}},
        "change": {"c": {"corpora": ["old", "new"], "model": "m"} | changes},
    }
    with pytest.raises(UserError, match=message):
        load_study(study)
