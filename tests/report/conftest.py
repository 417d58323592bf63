import pytest
from support.report_page import write_pages
from support.report_study import write_study


@pytest.fixture(scope="session")
def results(tmp_path_factory):
    """A finished study with its two pages. Tests that change it take a copy."""
    folder = write_study(tmp_path_factory.mktemp("results"))
    write_pages(folder)
    return folder
