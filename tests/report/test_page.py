import base64
import json
import shutil

import numpy as np
import pytest
from docutils.core import publish_doctree
from support.report_page import CHAPTERS, Page, write_pages
from support.report_study import ATTRIBUTES, UNKNOWN
from support.report_tables import AWKWARD

from lexprobe.data.output import read_csv, write_csv
from lexprobe.report.page import write_report
from lexprobe.runtime.code import PACKAGE
from lexprobe.runtime.errors import UserError
from lexprobe.tasks.ratings.align import Alignment, Gap
from lexprobe.tasks.ratings.chapter import BESIDE, listings
from lexprobe.tasks.ratings.columns import TABLES
from lexprobe.tasks.ratings.report import lookup
from lexprobe.tasks.ratings.report.prose import find
from lexprobe.tasks.ratings.report.results import Tables


@pytest.fixture
def copy(results, tmp_path):
    return shutil.copytree(results, tmp_path / "copy")


def rewritten(folder):
    write_pages(folder)
    return Page(folder / "report.html")


def change(folder, name, edit):
    path = folder / "tables" / f"{name}.csv"
    write_csv(path, edit(read_csv(path, TABLES[name].text)))


def sentences(folder):
    return " ".join(find(Tables(folder / "tables", "norms"), 0.95).sentences)


def test_findings_come_first_and_give_the_tables_numbers(results):
    text = Page(results / "report.html").text
    best = Tables(results / "tables", "norms")["scores"].set_index("model").loc["good"]
    headline = (
        "The best of 2 conditions, text / good / ridge, predicts the ratings of held-out words "
        f"with a mean ρ of {best.rho:.3f} (95% interval {best.low:.3f} to {best.high:.3f})"
    )
    in_order = [
        "The optional data set more is missing",
        "Run lexprobe data fetch glasgow <first>.",
        headline,
        "89 of the 90 rated words",
        "That beats shuffled vectors",
        "false discovery rate of 5%: 4 of 4 attributes",
        "undefined for Constant",
        "SGNS is the best model",
        "Figure 1.",
        UNKNOWN,
        "We used lexprobe",
        "Binder, J. R.",
        "A <cpu>",
    ]
    positions = [text.index(part) for part in in_order]
    assert positions == sorted(positions)
    assert " nan" not in text


@pytest.mark.parametrize(
    ("low", "high", "words"),
    [
        (0.01, 0.2, "That beats"),
        (-0.01, 0.2, "That cannot be told apart from"),
        (-0.2, -0.01, "That falls short of"),
        (np.nan, np.nan, "That stands, untested, beside"),
    ],
)
def test_a_comparison_with_a_control_follows_its_interval(copy, low, high, words):
    change(copy, "controls", lambda table: table.assign(gap_low=low, gap_high=high))
    assert f"{words} shuffled vectors" in sentences(copy)


def test_a_lead_within_the_noise_and_the_spread_over_seeds_are_told(copy):
    assert "the two cannot be told apart" not in sentences(copy)
    change(copy, "differences", lambda table: table.assign(low=-0.01))
    assert "the two cannot be told apart" in sentences(copy)
    change(copy, "scores", lambda table: table.replace("good", "good~seed=2"))
    header = ",".join(TABLES["seeds"].columns)
    (copy / "tables/seeds.csv").write_text(f"{header}\nnorms,text,good,ridge,3,0.5,0.1,0.4,0.6\n")
    assert "Over 3 seeds, text / good / ridge scores from 0.400 to 0.600" in sentences(copy)


def test_a_verdict_that_a_further_check_does_not_bear_out_is_named(copy):
    change(copy, "claims", lambda table: table.assign(verdict="holds"))
    assert "does not bear out" not in sentences(copy)
    checks = {"beyond_mean_profile": "fails", "within_category": "untested"}
    change(copy, "claims", lambda t: t.assign(verdict=t["test"].map(checks).fillna("holds")))
    assert "verdict on “Human categories are predicted better than the rest”." in sentences(copy)


def test_findings_say_what_the_harder_controls_compare(copy):
    assert "within that category" in sentences(copy)
    assert "among concrete words" not in sentences(copy)
    numbers = {"rho": 0.5, "gap": 0.2, "gap_low": 0.1, "gap_high": 0.3, "note": ""}
    change(copy, "controls", lambda table: table.assign(**numbers))
    assert "within that category" not in sentences(copy)
    assert "among abstract ones, a difference of 0.200 [0.100, 0.300]" in sentences(copy)


def test_every_score_stands_beside_its_controls_and_one_seed_has_no_spread(results):
    tables = Tables(results / "tables", "norms")
    found = {each["name"]: each for each in listings(tables)}
    assert "seeds" not in found
    names = [column["name"] for column in found[BESIDE]["columns"]]
    rows = [dict(zip(names, row, strict=True)) for row in found[BESIDE]["rows"]]
    assert [row["model"] for row in rows] == ["good", "noise"]
    shuffled = tables["controls"].query("control == 'shuffled'")
    for column, table in {"shuffled": shuffled, "similarity": tables["similarity"]}.items():
        expected = dict(zip(table["model"], table["rho"], strict=True))
        assert {row["model"]: row[column] for row in rows} == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("name", "targets", "n_images"),
    [("report", {"#", "data:image/png;", "lookup.html"}, 4), ("lookup", {"report.html"}, 0)],
)
def test_each_page_is_one_offline_file_in_which_names_stay_text(results, name, targets, n_images):
    page = Page(results / f"{name}.html")
    links = [value for _, tag in page.tags for key, value in tag.items() if key in ("src", "href")]
    assert {link[: 1 if link[0] == "#" else 15] for link in links} == targets
    tags = [tag for tag, _ in page.tags]
    assert (tags.count("img"), tags.count("script")) == (n_images, len(page.data) + 1)
    assert not {"b", "i", "cpu", "first"} & set(tags)


def test_the_lookup_opens_by_saying_what_it_holds_and_the_report_points_to_it(results):
    page = Page(results / "lookup.html")
    assert page.text.index("This page holds the ratings") < page.text.index("Look up a word")
    assert set(page.data[0]["words"]) >= set(AWKWARD)
    assert page.data[0]["attributes"] == ATTRIBUTES
    assert "results/trial/lookup.html" in Page(results / "report.html").text


def test_pages_are_the_same_wherever_they_are_written(results, copy):
    rewritten(copy)
    for name in ("report.html", "lookup.html"):
        assert (copy / name).read_bytes() == (results / name).read_bytes()


def test_study_without_intervals_controls_or_defined_scores_has_a_page(copy):
    for name in ["controls", "control_domains", "claims", "differences", "similarity"]:
        change(copy, name, lambda table: table.head(0))
    change(copy, "scores", lambda table: table.assign(low=np.nan, high=np.nan))
    text = rewritten(copy).text
    assert "The best of 2" in text
    assert "% interval" not in text
    assert "Shuffled vectors" not in text
    change(copy, "scores", lambda table: table.assign(rho=np.nan))
    assert "No correlation is defined" in rewritten(copy).text
    shutil.rmtree(copy / "tables")
    study = json.loads((copy / "provenance/study.json").read_bytes())
    (copy / "provenance/study.json").write_text(json.dumps(study | {"ratings": {}}))
    assert "no ratings to predict" in rewritten(copy).text
    assert "no ratings to look up" in Page(copy / "lookup.html").text


def test_page_says_what_its_limits_leave_out(copy, monkeypatch):
    monkeypatch.setattr("lexprobe.report.listings.MAX_ROWS", 5)
    monkeypatch.setattr("lexprobe.tasks.ratings.chapter.MAX_MISSING_WORDS", 0)
    monkeypatch.setattr(lookup, "MAX_VALUES", 2 * 50 * (len(ATTRIBUTES) + 1))
    page, words = rewritten(copy), Page(copy / "lookup.html")
    assert "only the best 1 of 2 conditions and the first 50 words" in words.text
    assert "only the first 5 rows" in page.text
    assert "The first 0 of 1." in page.text
    assert [condition["space"] for condition in words.data[0]["conditions"]] == ["text/good"]
    assert len(words.data[0]["words"]) == 50
    attributes = next(t for t in page.data if t["columns"][3]["name"] == "attribute")
    assert {row[1] for row in attributes["rows"]} == {"good"}


def test_stale_predictions_are_refused_and_the_old_page_stays(results, copy):
    path = copy / "predictions/norms/text/good/ridge.csv"
    write_csv(path, read_csv(path, ["word"]).iloc[::-1])
    with pytest.raises(UserError, match=r"ridge\.csv does not match"):
        rewritten(copy)
    assert (copy / "lookup.html").read_bytes() == (results / "lookup.html").read_bytes()


@pytest.mark.filterwarnings("error")
def test_packed_values_come_back_within_half_a_step():
    values = np.random.default_rng(0).normal(size=(50, 4)) * [1, 1e6, 0, np.nan]
    values[3, 0] = np.nan
    packed = lookup.pack(values)
    codes = np.frombuffer(base64.b64decode(packed["codes"]), "<u2").reshape(values.shape)
    back = np.where(codes == lookup.MISSING, np.nan, packed["low"] + codes * packed["step"])
    np.testing.assert_array_equal(np.isnan(back), np.isnan(values))
    spans = np.array(
        [np.nanmax(values[:, 0]) - np.nanmin(values[:, 0]), np.ptp(values[:, 1]), 0, 0]
    )
    assert (np.nan_to_num(abs(back - values)) <= spans / 131_000).all()


def test_missing_words_are_put_down_to_the_spaces_that_lack_them():
    entries = {"x/1": [None, None, "c"], "x/2": [None, None, "c"], "y/1": [None, "b", "c"]}
    assert Alignment(None, None, ["a", "b", "c"], [2], entries).gaps() == [
        Gap(["x/1", "x/2"], ("a", "b"), 1),
        Gap(["y/1"], ("a",), 0),
    ]


@pytest.mark.parametrize(
    "caption", sorted(PACKAGE.glob("**/captions/*")), ids=lambda path: path.name
)
def test_captions_are_plain_text_so_that_the_page_can_show_them_too(caption):
    text = caption.read_text(encoding="utf-8")
    assert publish_doctree(text).astext() == text.strip()


def test_a_new_subject_gets_its_chapter_from_the_name_of_its_module(copy, tmp_path, monkeypatch):
    (tmp_path / "toy_chapter.py").write_text(
        "from lexprobe.report.chapter import Chapter\n"
        "def chapter(record):\n"
        "    return Chapter('toy', 'Toys', [f'{record.study.name} has <b>one.'],\n"
        "        methods=[['We follow Doe (2020).']], citable={'Doe, 2020': 'Doe, J. On toys.'})\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    write_report(copy, [*CHAPTERS, "toy_chapter"])
    page = Page(copy / "report.html")
    assert ("a", {"href": "#toy"}) in page.tags
    assert ("section", {"id": "toy"}) in page.tags
    in_order = ["trial has <b>one.", "We follow Doe (2020).", "Doe, J. On toys."]
    positions = [page.text.index(part) for part in in_order]
    assert positions == sorted(positions)
