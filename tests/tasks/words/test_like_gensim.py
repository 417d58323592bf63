"""Similarity and analogy scores against gensim's, on the same vectors and options."""

from itertools import permutations

import numpy as np
import pytest
from support.benchmarks import as_sparse, items_of, scores, space_of, words, write_rows
from support.required import gensim

from lexprobe.spaces.space import Space
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.tasks.benchmarks.score import score_items

OPTIONS = [
    ({"case": "ignore"}, {}),
    ({"case": "exact"}, {"case_insensitive": False}),
    ({"case": "ignore", "restrict_vocab": 1000}, {"restrict_vocab": 1000}),
]


def keyed(space):
    vectors = gensim().models.KeyedVectors(space.dim)
    vectors.add_vectors(space.words, space.vectors)
    return vectors


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    """Pairs with noisy offsets. A third of the words come again in capitals, a little moved."""
    random, names = np.random.default_rng(0), words(900)
    vectors = random.normal(size=(900, 16))
    lines = [["Absent", *names[:3]]]
    for section in range(3):
        firsts = range(40 * section, 40 * section + 24, 2)
        vectors[np.add(firsts, 1)] = vectors[firsts] + random.normal(size=16)
        vectors[np.add(firsts, 1)] += 0.8 * random.normal(size=(12, 16))
        pairs = [[names[at].upper() if at % 4 else names[at], names[at + 1]] for at in firsts]
        lines += [[":", f"s{section}"], *([*one, *other] for one, other in permutations(pairs, 2))]
    names += [name.upper() for name in names[::3]]
    vectors = np.vstack([vectors, vectors[::3] + 0.5 * random.normal(size=(300, 16))])
    order = random.permutation(len(names))
    space = Space([names[at] for at in order], vectors[order].astype(np.float32))
    path = tmp_path_factory.mktemp("gensim") / "questions.txt"
    return space, write_rows(path, [*lines[1:], lines[0]], " ")


@pytest.mark.parametrize(("ours", "theirs"), OPTIONS)
def test_analogies_equal_gensims_by_section_and_overall(planted, ours, theirs):
    space, path = planted
    rows = scores(space, path, **ours)
    accuracy, sections = keyed(space).evaluate_word_analogies(path, **theirs)
    assert 0.1 < accuracy < 0.9
    for section in sections:
        row = rows[f"accuracy 3cosadd {section['section']}".removesuffix(" Total accuracy")]
        n_right, n_wrong = len(section["correct"]), len(section["incorrect"])
        assert row["n_used"] == n_right + n_wrong
        assert row["score"] == pytest.approx(n_right / (n_right + n_wrong), abs=1e-12)
    overall, _ = keyed(space).evaluate_word_analogies(path, dummy4unknown=True, **theirs)
    assert rows["accuracy_all 3cosadd"]["score"] == pytest.approx(overall, abs=1e-12)


@pytest.mark.filterwarnings("ignore:Call to deprecated `init_sims`")
@pytest.mark.parametrize("layout", [lambda space: space, as_sparse])
@pytest.mark.parametrize("threads", [1, 3])
def test_3cosmul_gives_the_answers_of_most_similar_cosmul(planted, layout, threads, monkeypatch):
    for name in ("_DENSE_BLOCK", "_SPARSE_BLOCK"):
        monkeypatch.setattr(f"lexprobe.tasks.words.analogy_search.{name}", 1)
    space, path = planted
    items, vectors = items_of(path), keyed(space)
    settings = BenchmarkSettings(path=path, case="exact")
    outcomes = score_items(items, layout(space), settings, threads=threads)["3cosmul"]
    asked = items.take(np.flatnonzero(outcomes.covered)).columns
    right = [
        vectors.most_similar_cosmul([b, c], [a], topn=1)[0][0] == d
        for a, b, c, d in zip(*asked.values(), strict=True)
    ]
    assert 0 < sum(right) < len(right)
    assert outcomes.values[outcomes.covered, 0].tolist() == right


@pytest.mark.parametrize(("ours", "theirs"), OPTIONS)
def test_similarity_equals_gensims(planted, tmp_path, ours, theirs):
    space, random = planted[0], np.random.default_rng(1)
    names = [*space.words, *(word.title() for word in space.words[:200]), "absent"]
    pairs = [[*random.choice(names, 2), random.integers(10) / 2] for _ in range(300)]
    path = write_rows(tmp_path / "pairs.tsv", [["# Word 1", "Word 2", "Human (mean)"], *pairs])
    pearson, spearman, percent_unknown = keyed(space).evaluate_word_pairs(path, **theirs)
    rows = scores(space, path, **ours)
    assert rows["pearson"]["score"] == pytest.approx(pearson[0], abs=1e-6)
    assert rows["spearman"]["score"] == pytest.approx(spearman[0], abs=1e-4)  # float32 ties
    assert rows["spearman"]["n_used"] == round(3 * (100 - percent_unknown))


def test_the_published_files_score_as_in_gensim_with_its_defaults(real_data):
    questions = real_data("google_analogy/questions-words.txt")
    pairs = real_data("wordsim353/combined.tab")
    analogies, random = items_of(questions), np.random.default_rng(0)
    names = [*analogies.words[:160], *items_of(pairs).words[:300]]
    vectors = {name.lower(): random.normal(size=20) for name in names}
    for a, b in zip(analogies.columns["a"][:5000], analogies.columns["b"], strict=False):
        if {a.lower(), b.lower()} <= vectors.keys():
            vectors[b.lower()] = vectors[a.lower()] + 1 + 1.5 * random.normal(size=20)
    space = space_of(vectors)
    accuracy = keyed(space).evaluate_word_analogies(questions)[0]
    assert 0.05 < accuracy < 0.95
    assert scores(space, questions)["accuracy 3cosadd"]["score"] == pytest.approx(accuracy)
    spearman = keyed(space).evaluate_word_pairs(pairs)[1][0]
    assert scores(space, pairs)["spearman"]["score"] == pytest.approx(spearman)
