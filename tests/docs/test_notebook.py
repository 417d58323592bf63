"""The example notebook, in a real kernel."""

import nbformat
import pytest
from support.manual import REPOSITORY


@pytest.fixture
def notebook():
    return nbformat.read(REPOSITORY / "examples" / "tour.ipynb", as_version=4)


def test_it_stores_no_outputs(notebook):
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)


@pytest.mark.slow
def test_it_runs_and_shows_its_results(notebook, tmp_path, monkeypatch):
    from nbclient import NotebookClient  # the environment of `make test-pretrained` may lack it

    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    NotebookClient(notebook, timeout=600, kernel_name="python3").execute(cwd=tmp_path)
    shown = {cell.source.splitlines()[-1]: cell.get("outputs") for cell in notebook.cells}
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    (warning,) = [output.text for output in outputs if output.output_type == "stream"]
    assert warning == "No vector for 1 of the words asked for: smartphone\n"
    assert "mean rho" in shown["result"][0].data["text/html"]
    assert ["image/png" in output.data for output in shown["result.plot()"]] == [True]
