import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt
from support.report_tables import AWKWARD, write_tables

from lexprobe.data.output import read_csv, write_csv
from lexprobe.tasks.ratings.report.summary import write_summary


def test_table_has_the_papers_layout_and_tells_absent_from_undefined(tmp_path):
    rows = [
        ["norms", "wiki", "sgns", "mlp", 0.5764],
        ["norms", "wiki", "sgns", "lt", -0.0001],
        ["norms", "wiki", "glove", "mlp", np.nan],
        ["norms", "wiki", "glove", "lt", -0.25],
        ["norms", "pretrained", "bert", "mlp", 0.7],
        ["other", "wiki", "sgns", "mlp", 0.9],
    ]
    scores = pd.DataFrame(rows, columns=["ratings", "corpus", "model", "learner", "rho"])
    write_csv(tmp_path / "scores.csv", scores.assign(n_words=1535, n_attributes=1))
    write_summary(tmp_path, "norms", tmp_path)
    assert (tmp_path / "table3.csv").read_text().splitlines() == [
        "corpus,learner,sgns,glove,bert",
        "wiki,mlp,0.5764,,",
        "wiki,lt,-0.0001,-0.25,",
        "pretrained,mlp,,,0.7",
    ]
    markdown = (tmp_path / "table3.md").read_text()
    assert markdown.splitlines()[2:5] == [
        "| wiki | mlp | 0.576 | n/a |  |",
        "| wiki | lt | 0.000 | −0.250 |  |",
        "| pretrained | mlp |  |  | **0.700** |",
    ]
    assert "1,535 words), averaged over 1 attribute." in markdown
    latex = (tmp_path / "table3.tex").read_text()
    assert r"wiki & lt & 0.000 & $-$0.250 &  \\" in latex
    assert r"\textbf{0.700}" in latex


@pytest.fixture
def awkward(tmp_path):
    write_tables(tmp_path, corpora=["[1pt]", "*a--b"], models=AWKWARD, learners=["x_1"])
    write_summary(tmp_path, "norms", tmp_path)
    return tmp_path


def test_names_stay_text_in_markdown_and_spreadsheets(awkward):
    parser = MarkdownIt().enable(["table", "strikethrough"])
    tokens = parser.parse((awkward / "table3.md").read_text(encoding="utf-8"))
    cells = [token.children for token in tokens if token.type == "inline"]
    header = [[(part.type, part.content) for part in cell] for cell in cells[2 : 2 + len(AWKWARD)]]
    assert header == [[("text", name)] for name in AWKWARD]
    assert list(read_csv(awkward / "table3.csv").columns[2:]) == AWKWARD
    assert ",'=1+1," in (awkward / "table3.csv").read_text(encoding="utf-8")


def test_latex_specials_are_escaped(awkward):
    latex = (awkward / "table3.tex").read_text(encoding="utf-8")
    assert r"\$x\textasciicircum{}2\$ costs \$5" in latex
    assert r"\textbackslash{}frac\{a\}\{b\} 50\% \& \#1" in latex
    assert r"{[}1pt{]} & x\_1" in latex
    assert latex.count(r"\begin{tabular}") == 2


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex, booktabs and pdftotext")
def test_latex_compiles_to_the_same_names(awkward):
    (awkward / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs}\pdfpagewidth=30in"
        r"\begin{document}\input{table3}\end{document}"
    )
    subprocess.run(["pdflatex", "-halt-on-error", "paper"], cwd=awkward, check=True, input=b"")
    text = subprocess.check_output(["pdftotext", "-layout", "paper.pdf", "-"], cwd=awkward).decode()
    for name in [AWKWARD[1], AWKWARD[2], "[1pt]", "*a--b"]:
        assert name in text


def test_scores_that_print_alike_are_bold_alike(tmp_path):
    scores = write_tables(tmp_path, corpora=["c"], learners=["l"])["scores"]
    write_csv(tmp_path / "scores.csv", scores.assign(rho=[0.4963, 0.4961, 0.4954]))
    write_summary(tmp_path, "norms", tmp_path)
    assert "| **0.496** | **0.496** | 0.495 |" in (tmp_path / "table3.md").read_text()


def test_a_sweeps_many_models_go_down_the_side(tmp_path):
    rows = [["norms", "wiki", f"m{n}", way, n / 100] for n in range(60) for way in ("mlp", "lt")]
    scores = pd.DataFrame(rows, columns=["ratings", "corpus", "model", "learner", "rho"])
    write_csv(tmp_path / "scores.csv", scores.assign(n_words=9, n_attributes=1))
    write_summary(tmp_path, "norms", tmp_path)
    lines = (tmp_path / "table3.md").read_text().splitlines()
    assert lines[0] == "| Model | wiki / mlp | wiki / lt |"
    assert lines[61] == "| m59 | **0.590** | **0.590** |"
    latex = (tmp_path / "table3.tex").read_text()
    assert latex.count(r"\begin{table}") == latex.count(r"\end{table}") == 2
    assert (tmp_path / "table3.csv").read_text().startswith("corpus,learner,m0,m1,")
