"""report.html and lookup.html in real Chromium."""

import shutil
import unicodedata

import numpy as np
import pytest
from playwright.sync_api import sync_playwright
from support.report_page import write_pages
from support.report_study import ATTRIBUTES, UNKNOWN, write_study
from support.report_tables import AWKWARD

from lexprobe.tasks.ratings.align import Alignment
from lexprobe.tasks.ratings.predictions import read_predictions
from lexprobe.tasks.ratings.report.results import Tables

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[*QUIET, "--disable-sync"])


@pytest.fixture
def visit(browser):
    """Opens a study's page, and fails the test on any error, request or injected script."""
    page, problems = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: problems.append(error.message))
    page.on("console", lambda message: problems.append(message.text))

    def note_request(request):
        if not request.url.endswith(("/report.html", "/lookup.html")):
            problems.append(request.url)

    def open_page(folder, name="report"):
        page.goto((folder / f"{name}.html").as_uri())
        return page

    page.on("request", note_request)
    yield open_page
    assert (problems, page.evaluate("window.injected")) == ([], None)
    page.close()


def cells(table, column):
    return table.locator(f"tbody tr > :nth-child({column})").all_text_contents()


def numbers(texts):
    return [float(text.replace("−", "-").replace("n/a", "nan")) for text in texts]


def test_tables_sort_by_number_with_undefined_last_and_filter(visit, results):
    listing = visit(results).locator("[data-table=attributes]")
    listing.locator("summary").click()
    heading = listing.get_by_role("button", name="rho", exact=False)
    rho = Tables(results / "tables", "norms")["attributes"]["rho"]
    for ascending in (False, True):
        heading.click()
        column = 1 + listing.locator("th").all_text_contents().index("rho")
        expected = rho.sort_values(ascending=ascending)
        np.testing.assert_allclose(numbers(cells(listing, column)), expected, atol=5.1e-4)
    listing.get_by_label("Filter").fill("GOOD social")
    assert sorted(cells(listing, 4)) == sorted(ATTRIBUTES[2:4])
    assert listing.locator("output").text_content() == "Showing 2 of 2."


def test_long_tables_show_more_on_request(visit, results):
    listing = visit(results).locator("[data-table=control_domains]")
    listing.locator("summary").click()
    listing.locator("tbody tr").first.wait_for()
    assert len(cells(listing, 1)) == 25
    listing.get_by_role("button", name="Show more").click()
    assert len(cells(listing, 1)) == len(Tables(results / "tables", "norms")["control_domains"])


@pytest.mark.parametrize("model", ["good", "noise"])
def test_lookup_shows_each_words_ratings_and_predictions(visit, results, model):
    lookup = visit(results, "lookup").locator(".lookup")
    alignment = Alignment.load(results / "aligned/norms.json")
    rated = alignment.ratings
    predicted = read_predictions(results / f"predictions/norms/text/{model}/ridge.csv", alignment)
    scores = Tables(results / "tables", "norms")["words"].query("model == @model")["rho"].to_numpy()
    for word in [*AWKWARD, "冰淇淋", rated.words[-1]]:
        lookup.get_by_label("Word").fill(unicodedata.normalize("NFD", word.upper()))
        lookup.get_by_label("Condition").select_option(f"text / {model} / ridge")
        row = rated.words.index(word)
        shown, rho = lookup.locator("[role=status]").text_content().split(": ρ = ")
        assert (shown, cells(lookup, 1)) == (word, ATTRIBUTES)
        np.testing.assert_allclose(numbers(rho.split()[:1]), scores[row], atol=0.0051)
        for column, table in [(3, rated.values), (4, predicted)]:
            np.testing.assert_allclose(numbers(cells(lookup, column)), table[row], atol=0.0051)


def test_lookup_offers_matches_and_explains_a_word_it_cannot_show(visit, results):
    lookup = visit(results, "lookup").locator(".lookup")
    status = lookup.locator("[role=status]")
    lookup.get_by_label("Word").fill("rd 1")
    lookup.get_by_role("button", name="word 12").click()
    assert status.text_content().startswith("word 12:")
    for word, reason in [(UNKNOWN, "has no vector"), ("constructor", "No word")]:
        lookup.get_by_label("Word").fill(word)
        assert reason in status.text_content()
        assert lookup.locator("table").is_hidden()


def test_the_report_leads_to_the_lookup_which_opens_on_its_warning(visit, results):
    page = visit(results)
    page.get_by_role("link", name="lookup.html").click()
    page.locator(".profile tbody tr").first.wait_for()
    assert page.locator("body").inner_text().startswith("This page holds the ratings")


@pytest.mark.parametrize("width", [340, 1280])
@pytest.mark.parametrize(("name", "n_images"), [("report", 4), ("lookup", 0)])
def test_page_fits_the_screen_with_everything_open(visit, results, width, name, n_images):
    page = visit(results, name)
    page.set_viewport_size({"width": width, "height": 800})
    for summary in page.locator("details:not([open]) summary").element_handles():
        summary.click()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    drawn = page.evaluate("[...document.images].map((image) => image.naturalWidth > 0)")
    assert drawn == [True] * n_images


def test_forty_thousand_words_make_small_pages_that_find_the_last(visit, tmp_path):
    write_study(tmp_path, 40_000, bootstrap=0, permutations=0, controls=False)
    write_pages(tmp_path)
    assert sum(page.stat().st_size for page in tmp_path.glob("*.html")) < 4e6
    rated = Alignment.load(tmp_path / "aligned/norms.json").ratings
    lookup = visit(tmp_path, "lookup").locator(".lookup")
    lookup.get_by_label("Word").fill(rated.words[-1])
    np.testing.assert_allclose(numbers(cells(lookup, 3)), rated.values[-1], atol=0.051)
