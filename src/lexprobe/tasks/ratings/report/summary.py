"""The paper's Table 3: mean ρ over attributes, by corpus and learner (rows) and model."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from lexprobe.data.output import write_csv
from lexprobe.report.wording import UNDEFINED, condition_name, counted, number
from lexprobe.runtime.files import write_text
from lexprobe.tasks.ratings.report.results import Tables

MODELS_PER_BLOCK = 6  # More columns would run off a LaTeX page.
MOST_MODELS_ACROSS = 12
ROWS_PER_PAGE = 40
_LATEX = str.maketrans(
    {char: f"\\{char}" for char in "#$%&_{}"}
    | {char: f"{{{char}}}" for char in "[]*"}  # After \\ these would be read as its options.
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
    }
)


@dataclass(frozen=True)
class Summary:
    """`rho[corpus, learner][model]`. A condition that the study does not have is absent."""

    rho: dict[tuple[str, str], dict[str, float]]
    models: list[str]
    best: float
    caption: str

    def is_best(self, value: float) -> bool:
        """Scores that are printed alike are marked alike."""
        return number(value) == number(self.best) != UNDEFINED

    @property
    def turned(self) -> bool:
        """Whether models go down the side, as a sweep's many long names must."""
        return len(self.models) > max(MOST_MODELS_ACROSS, len(self.rho))

    @property
    def stubs(self) -> list[str]:
        return ["Model"] if self.turned else ["Corpus", "Learner"]

    @property
    def columns(self) -> list[str]:
        return [condition_name(key) for key in self.rho] if self.turned else self.models

    @property
    def body(self) -> dict[tuple[str, ...], dict[str, float]]:
        """`body[a row's stubs][column]`, as it is printed."""
        if not self.turned:
            return {tuple(key): row for key, row in self.rho.items()}
        return {
            (model,): {condition_name(k): row[model] for k, row in self.rho.items() if model in row}
            for model in self.models
        }

    def rows(self, columns: list[str], name: Callable[[str], str], bold: str) -> list[list[str]]:
        """The body as text. `name` escapes a name, and `bold` is the format of the best score."""

        def score(value: float) -> str:
            return bold % number(value) if self.is_best(value) else number(value)

        return [
            [*map(name, key), *(score(row[column]) if column in row else "" for column in columns)]
            for key, row in self.body.items()
            if any(column in row for column in columns)
        ]


def summarise(scores: pd.DataFrame, ratings_name: str) -> Summary:
    """Names keep the study's order."""
    rho = {
        (str(corpus), str(learner)): dict(zip(row["model"], row["rho"], strict=True))
        for corpus, part in scores.groupby("corpus", sort=False)
        for learner, row in part.groupby("learner", sort=False)
    }
    caption = (
        f"Spearman correlation between held-out predictions and the ratings ({ratings_name}; "
        f"{counted(scores['n_words'].max(), 'word')}), "
        f"averaged over {counted(scores['n_attributes'].max(), 'attribute')}. The best is in bold."
    )
    return Summary(rho, list(scores["model"].unique()), scores["rho"].max(), caption)


def write_summary(tables_dir: Path, ratings_name: str, out_dir: Path) -> None:
    """Write table3.csv, table3.md and table3.tex."""
    summary = summarise(Tables(tables_dir).of("scores", ratings_name), ratings_name)
    body = [[*key, *map(row.get, summary.models)] for key, row in summary.rho.items()]
    frame = pd.DataFrame(body, columns=["corpus", "learner", *summary.models])
    write_csv(out_dir / "table3.csv", frame)
    write_text(out_dir / "table3.md", _markdown(summary))
    write_text(out_dir / "table3.tex", _latex(summary))


def _markdown(summary: Summary) -> str:
    rows = [
        [*summary.stubs, *map(_literal_markdown, summary.columns)],
        [*["---"] * len(summary.stubs), *["---:"] * len(summary.columns)],
        *summary.rows(summary.columns, _literal_markdown, "**%s**"),
    ]
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    return f"{table}\n{_literal_markdown(summary.caption)}\n"


def _latex(summary: Summary) -> str:
    def line(cells: list[str]) -> str:
        return "    " + " & ".join(cells).replace("−", "$-$") + r" \\"

    def tabular(columns: list[str], rows: list[list[str]]) -> list[str]:
        return [
            r"  \par\medskip",
            rf"  \begin{{tabular}}{{{'l' * len(summary.stubs)}{'r' * len(columns)}}}",
            r"    \toprule",
            line([*summary.stubs, *map(_literal_latex, columns)]),
            r"    \midrule",
            *map(line, rows),
            r"    \bottomrule",
            r"  \end{tabular}",
        ]

    blocks = []
    across = 2 if summary.turned else MODELS_PER_BLOCK
    for start in range(0, len(summary.columns), across):
        columns = summary.columns[start : start + across]
        rows = summary.rows(columns, _literal_latex, r"\textbf{%s}")
        down = ROWS_PER_PAGE if summary.turned else len(rows)
        blocks += [tabular(columns, rows[at : at + down]) for at in range(0, len(rows), down)]
    opening = [r"\begin{table}", r"  \centering"]
    caption = rf"  \caption{{{_literal_latex(summary.caption)}}}"
    lines = [r"% Needs \usepackage{booktabs}.", *opening, caption, *blocks[0]]
    for block in blocks[1:]:  # a float cannot break across pages
        lines += [r"\end{table}", *opening, *block] if summary.turned else block
    return "\n".join([*lines, r"\end{table}", ""])


def _literal_latex(text: str) -> str:
    escaped = " ".join(text.split()).translate(_LATEX)
    return re.sub(r"([-'])(?=\1)", r"\1{}", escaped)  # -- and '' are ligatures.


def _literal_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|~&$]", r"\\\g<0>", " ".join(text.split()))
