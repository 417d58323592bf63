from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import chi2_contingency, entropy
from sklearn.feature_extraction.text import TfidfTransformer
from support.required import gensim

from lexprobe.spaces.counts.weighted_matrix import weighted_and_transposed
from lexprobe.spaces.counts.weighting import fit_weighting
from lexprobe.spaces.sparse import rows as sparse_rows
from lexprobe.spaces.sparse.rows import SparseRows
from lexprobe.study.contexts import Contexts
from lexprobe.study.models import MUTUAL_INFORMATION, WeightingKind, WeightingSettings

KINDS = get_args(WeightingKind)
WINDOW, LINKED, DOCUMENTS = Contexts(), Contexts(kind="linked"), Contexts(kind="documents")
RNG = np.random.default_rng(0)
COUNTS = RNG.poisson(RNG.gamma(0.4, 4, (12, 30))) + np.eye(12, 30) + np.eye(12, 30, 12)
COUNTS[0, 24:] += 1


def weigh(counts, contexts, rows=None, **settings):
    matrix = SparseRows.from_scipy(counts)
    fitted = fit_weighting(WeightingSettings(**settings), contexts, matrix.blocks, matrix.n_columns)
    blocks = (matrix if rows is None else SparseRows.from_scipy(rows)).blocks
    result = SparseRows([*map(fitted.weigh, blocks)], matrix.n_columns).to_scipy()
    assert result.dtype == np.float32
    assert (np.isfinite(result.data) & (result.data != 0)).all()
    return result.toarray()


@np.errstate(divide="ignore", invalid="ignore")
def dense_formula(counts, contexts, weighting, smoothing, shift):
    rows, columns, n = counts.sum(axis=1, keepdims=True), counts.sum(axis=0), counts.sum()
    pmi = np.log(counts / rows / (columns**smoothing / (columns**smoothing).sum()) / shift)
    table = np.array([counts, rows - counts, columns - counts, n - rows - columns + counts])
    expected = np.array([r * c / n for r in (rows, n - rows) for c in (columns, n - columns)])
    g = 2 * np.where(table > 0, table * np.log(table / expected), 0).sum(axis=0)
    documents = 1 if contexts.kind == "documents" else 0
    n_documents = np.count_nonzero(counts.sum(axis=1 - documents))
    idf = np.log(n_documents / (counts > 0).sum(axis=documents, keepdims=True))
    spread = entropy(counts, axis=documents, keepdims=True) / np.log(n_documents + 1)
    cells = {
        "raw": counts,
        "log": np.log(1 + counts),
        "pmi": pmi,
        "ppmi": np.maximum(pmi, 0),
        "lmi": counts * np.maximum(pmi, 0),
        "llr": np.where(counts > expected[0], g, 0),
        "tfidf": counts * idf,
        "logentropy": np.log(1 + counts) * (1 - spread),
    }
    return np.where(counts > 0, cells[weighting], 0)


@pytest.mark.parametrize("kind", KINDS)
@given(
    counts=arrays(float, (6, 6), elements=st.sampled_from([0, 0, 0, 0.25, 1, 1, 2, 7, 40])),
    contexts=st.sampled_from([WINDOW, LINKED, DOCUMENTS]),
    smoothing=st.sampled_from([1, 0.75]),
    shift=st.sampled_from([1, 1.5]),
)
def test_each_weighting_equals_its_formula(kind, counts, contexts, smoothing, shift):
    counts = counts + counts.T if contexts.symmetric else counts[:4]
    extra = {"smoothing": smoothing, "shift": shift}
    found = weigh(counts, contexts, weighting=kind, **extra if kind in MUTUAL_INFORMATION else {})
    np.testing.assert_allclose(found, dense_formula(counts, contexts, kind, **extra), 1e-5, 2e-5)


@pytest.mark.parametrize("kind", KINDS)
def test_by_default_only_ppmi_is_smoothed(kind):
    expected = dense_formula(COUNTS, LINKED, kind, 0.75 if kind == "ppmi" else 1, shift=1)
    np.testing.assert_allclose(weigh(COUNTS, LINKED, weighting=kind), expected, 1e-5, 2e-5)


@pytest.mark.parametrize("kind", ["pmi", "lmi", "llr"])
def test_independent_counts_have_no_association_by_default(kind):
    counts = np.outer([1.0, 3, 20], [1, 2, 50])
    np.testing.assert_allclose(weigh(counts, LINKED, weighting=kind), 0, atol=1e-3)


def test_logentropy_of_many_documents_is_dumais_formula():
    counts = np.random.default_rng(1).poisson([0.01, 0.3, 50], (1000, 3)).astype(float)
    expected = np.log(1 + counts) * (1 - entropy(counts) / np.log(len(counts)))
    found = weigh(counts.T, DOCUMENTS, weighting="logentropy").T
    assert (np.abs(found - expected) <= 2e-4 * np.log(1 + counts)).all()


@pytest.mark.parametrize("kind", KINDS)
def test_the_settings_know_which_can_be_negative(kind):
    lowest = weigh(COUNTS, LINKED, weighting=kind).min()
    assert WeightingSettings(weighting=kind).non_negative == (lowest >= 0)


def test_tfidf_equals_scikit_learns_without_its_added_one():
    theirs = TfidfTransformer(norm=None, smooth_idf=False).fit_transform(COUNTS).toarray() - COUNTS
    np.testing.assert_allclose(weigh(COUNTS, LINKED, weighting="tfidf"), theirs, 1e-6, 1e-9)
    np.testing.assert_allclose(weigh(COUNTS.T, DOCUMENTS, weighting="tfidf").T, theirs, 1e-6, 1e-9)


def test_logentropy_equals_gensims():
    bags = [[(term, row[term]) for term in np.flatnonzero(row)] for row in COUNTS]
    model, theirs = gensim().models.LogEntropyModel(bags, normalize=False), np.zeros(COUNTS.shape)
    for document, bag in enumerate(bags):
        for term, value in model[bag]:
            theirs[document, term] = value
    np.testing.assert_allclose(weigh(COUNTS, LINKED, weighting="logentropy"), theirs, 1e-6)
    np.testing.assert_allclose(weigh(COUNTS.T, DOCUMENTS, weighting="logentropy").T, theirs, 1e-6)


@pytest.mark.parametrize("elsewhere", [0, 2**13, 2**30])
def test_llr_equals_scipys_g_test(elsewhere):
    counts = COUNTS[:6, :10].copy()
    counts[-1, -1] = elsewhere
    found = weigh(counts, LINKED, weighting="llr")
    for row, column in np.argwhere(counts):
        both, in_row, in_column = counts[row, column], counts[row].sum(), counts[:, column].sum()
        rest = counts.sum() - in_row - in_column + both
        table = [[both, in_row - both], [in_column - both, rest]]
        test = chi2_contingency(table, correction=False, lambda_="log-likelihood")
        expected = test.statistic if both > test.expected_freq[0, 0] else 0
        assert found[row, column] == pytest.approx(expected, rel=1e-6, abs=1e-6)


@pytest.mark.parametrize("contexts", [LINKED, DOCUMENTS], ids=["linked", "documents"])
@pytest.mark.parametrize("kind", KINDS)
def test_new_rows_are_weighted_by_the_fitted_margins(kind, contexts):
    counts = np.column_stack([COUNTS, np.zeros(12)])
    beyond_all_margins = np.arange(1, 32) * 1000.0
    new = weigh(counts, contexts, np.array([counts[7], beyond_all_margins]), weighting=kind)
    assert (new[0] == weigh(counts, contexts, weighting=kind)[7]).all()
    assert (new[1, -1] == 0) == (kind not in ("raw", "log"))


@pytest.mark.parametrize("contexts", [WINDOW, LINKED, DOCUMENTS], ids=lambda one: one.kind)
@pytest.mark.parametrize(
    "settings", [*({"weighting": kind} for kind in KINDS), {"smoothing": 1, "shift": 2}], ids=str
)
def test_the_transpose_and_any_blocks_give_the_same(tmp_path, monkeypatch, settings, contexts):
    counts = (COUNTS[:, :12] + COUNTS[:, :12].T if contexts.symmetric else COUNTS) / 3
    whole = weigh(counts, contexts, **settings)
    monkeypatch.setattr(sparse_rows, "CELLS_PER_BLOCK", 20)
    cut = SparseRows.from_scipy(counts)
    fitted = fit_weighting(WeightingSettings(**settings), contexts, iter(cut.blocks), cut.n_columns)
    matrix, transposed = weighted_and_transposed(cut, fitted, tmp_path, 3)
    assert (matrix.to_scipy().toarray() == whole).all()
    np.testing.assert_allclose(transposed.to_scipy().toarray(), whole.T, atol=1e-6)


def test_raw_counts_are_fitted_without_a_pass():
    blocks = iter(SparseRows.from_scipy(COUNTS).blocks)
    fit_weighting(WeightingSettings(weighting="raw"), LINKED, blocks, 30)
    assert next(blocks).first_row == 0
