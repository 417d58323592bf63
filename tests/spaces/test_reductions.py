import numpy as np
import pytest
from sklearn.decomposition import NMF, LatentDirichletAllocation
from support.contexts import at_random
from support.stores import both_ways, slow_counts, topic_store, zipf_store

from lexprobe.runtime.errors import UserError
from lexprobe.spaces.counts.counting import count_rows
from lexprobe.spaces.export import export_space
from lexprobe.spaces.fold_in import fold_in, projection
from lexprobe.spaces.matrices import SparseVectors
from lexprobe.spaces.open import open_space
from lexprobe.spaces.reductions import lda, nmf
from lexprobe.spaces.reductions.ica import unmix
from lexprobe.spaces.reductions.random_indexing import projector
from lexprobe.spaces.reductions.svd import truncated_svd
from lexprobe.spaces.space import Space
from lexprobe.spaces.sparse import rows as sparse_rows
from lexprobe.spaces.sparse.rows import SparseRows
from lexprobe.spaces.train import derive_space, train_space
from lexprobe.spaces.training import Fitted
from lexprobe.spaces.words.neighbours import neighbours, top_contexts
from lexprobe.study.models import CountSettings
from lexprobe.study.study import load_study

REDUCTIONS = {
    "none": {"reduction": "none"},
    "svd": {"dim": 4},
    "random": {"reduction": "random", "dim": 100},
    "nmf": {"reduction": "nmf", "dim": 4},
    "ica": {"reduction": "ica", "dim": 4},
    "lda": {"reduction": "lda", "weighting": "raw", "dim": 4},
}


def train(store, folder, threads=1, **settings):
    train_space(store, CountSettings(**settings), folder, threads=threads)
    return Space.load(folder)


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("context", ["window", "documents"])
@pytest.mark.parametrize("reduction", REDUCTIONS)
def test_topics_are_found_with_the_same_bytes_on_any_threads(
    tmp_path, monkeypatch, reduction, context
):
    store, settings = topic_store(600, 4, 30), {"context": context, **REDUCTIONS[reduction]}
    monkeypatch.setattr(nmf, "ROWS_PER_PART", 50)
    space = train(store, tmp_path / "one", **settings)
    right = [int(neighbours(space, f"w{n}", 1)[0][0][1:]) % 4 == n % 4 for n in range(120)]
    assert np.mean(right) > 0.7  # chance is 0.25
    monkeypatch.setattr(sparse_rows, "CELLS_PER_BLOCK", 1000)
    train(store, tmp_path / "three", threads=3, **settings)
    assert files(tmp_path / "one") == files(tmp_path / "three")


@pytest.mark.parametrize("reduction", REDUCTIONS)
def test_a_word_without_contexts_has_no_vector(tmp_path, reduction):
    store = zipf_store(1500, 300)
    space = train(store, tmp_path / "space", window=3, **REDUCTIONS[reduction])
    lonely = slow_counts(store, 3, "flat").sum(axis=1) == 0
    assert lonely.any()
    assert not space.has_vector[lonely].any()
    assert np.isfinite(space.vectors[:]).all()


def test_the_lectures_wine_beer_car_and_cocaine():
    rows = np.array([[31.2, 27.3], [15.4, 16.2], [40.5, 39.3], [3.2, 22.3]])
    matrix, transposed = both_ways(rows)
    left, values = truncated_svd(matrix, transposed, 1, 1, 1)
    vectors = (left * values).astype(np.float32)
    np.testing.assert_allclose(np.abs(vectors[:, 0]), [41.3, 22.3, 56.4, 18.3], atol=0.06)
    np.testing.assert_allclose(rows @ projection(transposed, vectors, 1), vectors, rtol=1e-5)


@pytest.mark.parametrize(
    "settings",
    [
        {"exponent": 1},
        {"exponent": 0.3, "similarity": "euclidean"},
        {"reduction": "ica", "iterations": 50},
        {"reduction": "nmf", "similarity": "kl"},
    ],
)
def test_deriving_gives_the_bytes_of_training(tmp_path, settings):
    store, model = zipf_store(1500, 300), CountSettings(dim=6, **settings)
    if model.reduction != "nmf":
        assert model.base() == CountSettings(dim=6).base()
    train_space(store, model, tmp_path / "direct", threads=1)
    base = CountSettings.model_validate_json(model.base().model_dump_json())
    train_space(store, base, tmp_path / "base", threads=1)
    derive_space(Space.load(tmp_path / "base"), model, tmp_path / "derived")
    assert files(tmp_path / "derived") == files(tmp_path / "direct")


@pytest.mark.parametrize(
    "settings",
    [
        *(REDUCTIONS[name] for name in ("none", "svd", "random", "nmf", "ica")),
        {"dim": 4, "exponent": 0, "weighting": "pmi"},
        {"reduction": "none", "weighting": "lmi"},
        {"reduction": "none", "weighting": "lmi", "smoothing": 0.75},
        {"dim": 4, "exponent": 2, "context": "documents", "weighting": "logentropy"},
    ],
)
def test_folding_in_a_row_of_the_matrix_gives_its_own_vector(tmp_path, monkeypatch, settings):
    monkeypatch.chdir(tmp_path)
    store, model = topic_store(300, 4, 30), CountSettings(**settings)
    space = train(store, tmp_path / "space", **settings)
    blocks = list(count_rows(store, model.contexts(), 0, 120, 1))
    width = max(int(block.columns.max()) for block in blocks) + 1
    counts = SparseRows(blocks, width).to_scipy().toarray()
    new_rows = SparseRows.from_scipy(np.vstack([counts[[70, 3]], np.zeros(width)]))
    folded = fold_in(store, space, [], new_rows, threads=1)
    own = space.vectors[[70, 3]]
    share = 1e-2 if model.reduction == "nmf" else 1e-4
    np.testing.assert_allclose(folded[:2], own, atol=share * np.abs(own).max())
    assert not folded[2].any()


def test_an_unreduced_space_is_the_matrix(tmp_path):
    store = zipf_store(1500, 300)
    space = train(store, tmp_path / "space", reduction="none", weighting="raw", window=2)
    counts = slow_counts(store, 2, "flat")
    np.testing.assert_array_equal(space.vectors[:], counts)
    taken = space.take([9, 200, 4])
    assert taken.shape[1] == counts[[9, 200, 4]].any(axis=0).sum() < 300
    np.testing.assert_array_equal(taken @ taken.T, counts[[9, 200, 4]] @ counts[[9, 200, 4]].T)
    best = np.argsort(-counts[5], kind="stable")[:3]
    assert top_contexts(space, "w5", 3) == [(f"w{n}", counts[5, n]) for n in best]
    export_space(space, tmp_path / "space.bin")
    exported = open_space(tmp_path / "space.bin")
    np.testing.assert_array_equal(exported.vectors[exported.rows["w5"]], counts[5])
    with pytest.raises(UserError, match="reduction: none"):
        top_contexts(exported, "w5", 3)


def test_a_huge_sparse_space_is_not_exported(tmp_path):
    n = 20_000
    words = [f"w{n}" for n in range(n)]
    vectors = SparseVectors(np.arange(n + 1), np.arange(n, dtype=np.int32), np.ones(n), words)
    with pytest.raises(UserError, match="20,000 rows of a sparse space"):
        export_space(Space(words, vectors), tmp_path / "huge.txt")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("weighting", ["raw", "ppmi", "pmi", "llr", "tfidf"])
def test_random_indexing_is_the_matrix_times_the_index(tmp_path, weighting):
    store, model = zipf_store(3000, 200), CountSettings(reduction="random", dim=50)
    assert model.counting() is None
    matrix = train(store, tmp_path / "none", reduction="none", weighting=weighting).vectors[:]
    space = train(store, tmp_path / "random", reduction="random", dim=50, weighting=weighting)
    raw = CountSettings(reduction="random", dim=50, weighting="raw")
    index = projector(store, raw, 200, 1)(SparseRows.from_scipy(np.eye(200)).blocks[0])
    assert ((index != 0).sum(axis=1) == 8).all()
    products = index @ index.T
    np.testing.assert_allclose(products.diagonal(), 1, rtol=1e-6)
    assert abs(products[np.triu_indices(200, 1)].mean()) < 0.005
    np.testing.assert_allclose(space.vectors, matrix.astype(float) @ index, rtol=1e-5, atol=1e-4)


def test_nmf_fits_as_well_as_scikit_learns():
    rng = np.random.default_rng(0)
    dense = rng.poisson(rng.gamma(0.3, size=(150, 10)) @ rng.gamma(0.3, size=(10, 90))) * 1.0
    rows, columns, facts = nmf.factorise(*both_ways(dense), CountSettings(dim=8), 1)
    error = np.linalg.norm(dense - rows @ columns.T)
    peer = NMF(8, init="nndsvd", max_iter=1000, random_state=0).fit(dense)
    assert min(rows.min(), columns.min()) == 0
    assert error < 1.005 * peer.reconstruction_err_
    assert facts["converged"]
    assert facts["explained"] == pytest.approx(1 - error**2 / np.square(dense).sum(), abs=1e-5)


def test_lda_finds_planted_topics_and_fits_as_well_as_scikit_learns():
    rng = np.random.default_rng(0)
    planted = rng.dirichlet(np.full(80, 0.1), 5)
    counts = rng.multinomial(100, rng.dirichlet(np.full(5, 0.3), 200) @ planted) * 1.0
    matrix, transposed = both_ways(counts)
    model = CountSettings(reduction="lda", weighting="raw", dim=5, alpha=0.1, beta=0.01)
    topics = lda.fit_topics(matrix, transposed, model, 1)
    assert np.corrcoef(planted, topics.terms.T)[:5, 5:].max(axis=1).min() > 0.98

    def perplexity(theta, phi):
        return np.exp(-(counts * np.log(theta @ phi)).sum() / counts.sum())

    assert topics.facts["perplexity"] == pytest.approx(perplexity(topics.of_rows, topics.terms.T))
    peer = LatentDirichletAllocation(5, doc_topic_prior=0.1, topic_word_prior=0.01, random_state=0)
    theta = peer.fit_transform(counts)
    phi = peer.components_ / peer.components_.sum(axis=1, keepdims=True)
    assert topics.facts["perplexity"] < 1.005 * perplexity(theta, phi)


def test_ica_separates_planted_sources():
    rng = np.random.default_rng(0)
    sources = rng.exponential(size=(2000, 4))
    mixed = (sources @ rng.normal(size=(4, 4))).astype(np.float32)
    fitted = unmix(Fitted(mixed, {}), CountSettings(reduction="ica", dim=4))
    assert np.corrcoef(sources.T, fitted.vectors.T)[:4, 4:].max(axis=1).min() > 0.99
    assert fitted.facts["converged"]


@pytest.mark.parametrize("reduction", ["nmf", "ica", "lda"])
def test_stopping_too_soon_is_recorded(tmp_path, reduction):
    space = train(
        topic_store(100, 4, 30), tmp_path / "space", iterations=1, **REDUCTIONS[reduction]
    )
    assert (space.meta["fit"]["iterations"], space.meta["fit"]["converged"]) == (1, False)


@pytest.mark.parametrize(("reduction", "step"), [("nmf", "_improve"), ("lda", "_expected")])
def test_an_interrupted_fit_goes_on_to_the_same_bytes(tmp_path, monkeypatch, reduction, step):
    store, module = topic_store(100, 4, 30), {"nmf": nmf, "lda": lda}[reduction]
    real, calls = getattr(module, step), []

    def counted(*arguments, **options):
        calls.append(step)
        if calls.count(step) == 30 and "armed" in calls:
            raise KeyboardInterrupt
        return real(*arguments, **options)

    monkeypatch.setattr(module, step, counted)
    train(store, tmp_path / "whole", **REDUCTIONS[reduction])
    n_whole, calls[:] = len(calls), ["armed"]
    with pytest.raises(KeyboardInterrupt):
        train(store, tmp_path / "resumed", **REDUCTIONS[reduction])
    calls.clear()
    train(store, tmp_path / "resumed", **REDUCTIONS[reduction])
    assert len(calls) <= n_whole - 20
    assert files(tmp_path / "resumed") == files(tmp_path / "whole")


@pytest.mark.parametrize("reduction", [name for name in REDUCTIONS if name != "none"])
def test_fewer_columns_than_dimensions(tmp_path, reduction):
    settings = {**REDUCTIONS[reduction], "dim": 20, "context": "documents"}
    with pytest.raises(UserError, match=r"dim is 20, but .* only \d+ columns"):
        train(topic_store(10, 4, 30), tmp_path / "space", **settings)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("reduction", ["none", "svd", "random"])
def test_a_shift_that_leaves_nothing(tmp_path, reduction):
    with pytest.raises(UserError, match="Lower shift"):
        train(topic_store(50, 4, 30), tmp_path / "space", shift=1000, **REDUCTIONS[reduction])


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ({"kind": "sgns", "similarity": "lin"}, "without negative numbers"),
        ({"kind": "glove", "similarity": "kl"}, "without negative numbers"),
        ({"similarity": "kl"}, "reduction: svd gives some"),
        ({"reduction": "random", "similarity": "lin"}, "reduction: random gives some"),
        ({"reduction": "none", "weighting": "pmi", "similarity": "lin"}, "pmi gives some"),
        ({"reduction": "nmf", "weighting": "pmi"}, "nmf needs a matrix without negative"),
        ({"reduction": "lda"}, "Set `weighting: raw`"),
        ({"reduction": "lda", "weighting": "raw", "similarity": "lin"}, "every pair would score"),
        ({"reduction": "none", "dim": 50}, "'dim' has no effect"),
        ({"similarity": "lin", "sweep": {"reduction": ["none", "ica"]}}, "with reduction=ica"),
    ],
)
def test_what_does_not_suit_is_refused_on_loading(model, message):
    with pytest.raises(UserError, match=message):
        load_study({"corpora": {"c": {"path": "c"}}, "models": {"m": {"kind": "count", **model}}})


@pytest.mark.parametrize("reduction", REDUCTIONS)
def test_every_reduction_takes_linked_contexts(tmp_path, reduction):
    store = at_random(zipf_store(3000, 150))
    settings = {**REDUCTIONS[reduction], "context": "linked", "min_context_count": 3}
    space = train(store, tmp_path / "space", **settings)
    blocks = list(count_rows(store, CountSettings(**settings).contexts(), 0, 150, 1))
    linked = np.concatenate([np.diff(block.starts) > 0 for block in blocks])
    assert not space.has_vector[~linked].any()
    assert space.has_vector[linked].mean() > 0.9


@pytest.mark.parametrize("name", ["starts.npy", "columns.npy", "values.npy", "contexts.txt"])
def test_a_cut_sparse_space_is_refused(tmp_path, name):
    train(zipf_store(500, 50), tmp_path / "space", reduction="none")
    file = tmp_path / "space" / name
    file.write_bytes(file.read_bytes()[:-8])
    with pytest.raises(UserError, match="is damaged"):
        Space.load(tmp_path / "space")
