"""Which words changed their meaning between two corpora."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from lexprobe.api.calls import StrPath, as_path, public, thread_count
from lexprobe.api.corpora import CorpusLike, corpus_section
from lexprobe.api.places import check_file, check_space_folder
from lexprobe.api.results import Result, for_notebook
from lexprobe.api.settings import Section, changes_in, model_named, settle
from lexprobe.api.vectors import WordSpace
from lexprobe.data.files import list_files
from lexprobe.runtime.resume import resumable_folder
from lexprobe.runtime.scratch import scratch_folder
from lexprobe.study.change import SIDES, Comparison
from lexprobe.tasks.change.corpora import compare_corpora
from lexprobe.tasks.change.tables import ChangeTables

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_HEADERS = {
    "moved.csv": rb"word,[^\n]*,excess,",
    "breadth.csv": rb"word,[^\n]*,broadening,",
    "summary.csv": b"(tested,)?unit,n_tokens_a,",
}


@dataclass(frozen=True, eq=False, repr=False)
class ChangeResult(Result):
    """`aligned` are the spaces of a and b, in the same coordinates."""

    tables: ChangeTables
    aligned: tuple[WordSpace, WordSpace]
    settings: Comparison

    @property
    def moved(self) -> pd.DataFrame:
        """How far each word moved, beyond what chance gives, with the strongest first."""
        return self.tables.moved.set_index("word")

    @property
    def breadth(self) -> pd.DataFrame:
        """How much broader each word's contexts became."""
        return self.tables.breadth.set_index("word")

    def summary(self) -> dict[str, Any]:
        """The sizes of the corpora, and the numbers of words compared and found."""
        return {str(key): x for key, x in self.tables.summary.to_dict("records")[0].items()}

    def plot(self) -> Figure:
        """Distances by frequency, and the words that broadened or narrowed."""
        from lexprobe.tasks.change.figure import change_figure

        with change_figure(self.tables) as figure:
            return for_notebook(figure)

    def _headline(self) -> str:
        found = "{n_moved:,} moved, {n_broader:,} broadened and {n_narrower:,} narrowed"
        found = found if self.tables.tested else "too few texts to test them"
        return f"{{n_compared:,}} words compared; {found}".format_map(self.summary())

    def _main_table(self) -> pd.DataFrame:
        return self.moved


@public
def change(
    a: CorpusLike,
    b: CorpusLike,
    model: str = "ppmi",
    *,
    out: StrPath | None = None,
    threads: int | None = None,
    **settings: Any,
) -> ChangeResult:
    """Find the words whose meaning moved, broadened or narrowed from corpus `a` to corpus `b`.

    Each is given as for `train`. Settings are those of the corpora, the model and the change, and
    `a__min_count` is for one corpus alone. With `out`, the tables, a figure and the aligned spaces
    are written there, and an interrupted call goes on where it stopped.
    """
    threads, folder = thread_count(threads), None if out is None else as_path("out", out)
    with corpus_section(a, "a") as earlier, corpus_section(b, "b") as later:
        old, new, own, comparison = settle(
            changes_in(settings),
            a=earlier,
            b=later,
            model=model_named(model),
            change=Section(Comparison),
        )
        if folder:
            _check_out(folder, [file for one in (*old.path, *new.path) for file in list_files(one)])
        with _work_folder(folder) as work:
            found = compare_corpora(old, new, own, comparison, work, threads=threads)
            if folder:
                from lexprobe.tasks.change.figure import draw_change

                found.save(folder, folder / "aligned")
                draw_change(found.tables, folder / "change")
    aligned = WordSpace.of(found.aligned[0]), WordSpace.of(found.aligned[1])
    return ChangeResult(found.tables, aligned, comparison)


def _check_out(out: Path, texts: list[str]) -> None:
    inputs = [*map(Path, texts)]
    for name, header in _HEADERS.items():
        check_file(out / name, inputs, header)
    for name in ("change.png", "change.pdf"):
        check_file(out / name, inputs, _HEADERS["summary.csv"], shown_by=out / "summary.csv")
    for side in SIDES:
        check_space_folder(out / "aligned" / side, texts)


def _work_folder(out: Path | None) -> AbstractContextManager[Path]:
    """Beside an output, it stays after a kill, Ctrl-C or a full disk, for the next run to use."""
    if out is None:
        return scratch_folder()
    beside = out.resolve().with_name(f".{out.resolve().name}.change")
    return resumable_folder(beside, f"Another run is writing {out}. Wait for it.")
