"""Making room for new results. A file is deleted only if a receipt shows that a job wrote it."""

import filecmp
import os
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from pathlib import Path

from lexprobe.runtime.errors import UserError
from lexprobe.runtime.files import read_words, staged, write_words
from lexprobe.runtime.progress import log
from lexprobe.runtime.scratch import sweep_below
from lexprobe.workflow.graph import WORK, Graph, Node, Twin
from lexprobe.workflow.receipts import Receipt, Results, spare_of

_ASIDE = "set-aside"
# Hours of parsing or training must outlast a quick run with other settings.
_DEAR_WORK = (f"{WORK}parsed/", f"{WORK}change/")


class Owner:
    """Keeps another study of the same name from replacing these results.

    It is the same study if it only adds or drops files that override the others, or if its
    earlier file is gone, as after a renaming.
    """

    def __init__(self, results: Results, files: Iterable[Path]) -> None:
        self._root, self._record = results.root, results.records / "study-files.txt"
        self._files = {os.path.relpath(Path(file).resolve()) for file in files}

    def check(self) -> None:
        named = read_words(self._record) if self._record.exists() else []
        earlier = set(filter(os.path.exists, named))
        if earlier - self._files and self._files - earlier:
            raise UserError(
                f"{self._root} holds the results of {', '.join(sorted(earlier))}, which this run "
                f"would replace. Give {', '.join(sorted(self._files - earlier))} another `name:`, "
                "or rename that folder first. Equal spaces are reused either way."
            )

    def claim(self) -> None:
        write_words(self._record, sorted(self._files))


class Upkeep:
    def __init__(self, graph: Graph) -> None:
        self._graph, self._results, self._root = graph, graph.results, graph.results.root
        self._now = datetime.now().strftime("%Y-%m-%d_%H.%M.%S")

    def before(self, running: Iterable[Node]) -> None:
        """Snakemake deletes whatever lies in the place of a job's outputs, so this comes first."""
        self._sweep()
        running = list(running)
        spares = {spare_of(node.outputs[0]) for node in running if self._provide_spare(node)}
        for node in running:
            for output in node.outputs:
                self._set_aside_others(output, node.receipts[output])
        self._clear_unplanned(spares)

    def after(self) -> None:
        self._sweep()
        kept = self._clear_unplanned(set())
        if spaces := [output for output in kept if output.startswith("spaces/")]:
            log.info(
                "The study no longer has these spaces, which stay until you delete them: %s",
                ", ".join(spaces),
            )
        self._drop_equal_copies()
        if self._graph.cache:
            self._publish(self._graph.cache)

    def _sweep(self) -> None:
        """Remove what killed jobs left. work/ may be a link to a disk that holds much else."""
        kinds = {Path(*Path(o).parts[:2]) for o in self._graph.planned if o.startswith(WORK)}
        for folder in (self._root, *(self._root / kind for kind in kinds)):
            sweep_below(folder)

    def _provide_spare(self, node: Node) -> bool:
        own = node.earlier and Twin(self._results, node.outputs[0], node.earlier)
        if not (source := node.twin or own):
            return False
        spare = spare_of(node.outputs[0])
        if source.results.root / source.output != self._root / spare:
            self._clear(spare, self._results.receipt(spare))
            if node.twin:
                _copy(source, self._results, spare, shutil.copyfile)
            else:
                with suppress(OSError):  # without hard links, the job does its work
                    _copy(source, self._results, spare, os.link)
        return self._results.finished(spare, source.receipt.key) is not None

    def _clear_unplanned(self, spares: set[str]) -> list[str]:
        """Returns what stays: costly results, and the work that they were made from."""
        planned, receipts = self._graph.planned, dict(self._results.receipts())
        whole = {o: r for o, r in receipts.items() if r.files is not None and self._exists(o)}
        served = {r.key for output, r in whole.items() if output in planned and _is_dear(output, r)}
        unplanned = {o: r for o, r in receipts.items() if o not in planned and o not in spares}
        kept = [o for o in unplanned if o in whole and _is_dear(o, whole[o])]
        kept = [output for output in kept if whole[output].key not in served]
        work = {whole[o].content: o for o in unplanned if o in whole and o.startswith(WORK)}
        for output in kept:  # grows
            kept += [work.pop(content) for content in whole[output].inputs if content in work]

        jobs = {node.name for node in planned.values()}
        for output in unplanned.keys() - kept:
            if not self._is_read_by_study(output):
                self._clear(output, receipt := receipts[output])
                if receipt.job not in jobs and not _is_spare(output):
                    self._remove(self._root / "logs" / f"{receipt.job}.log")
                    self._remove(self._root / "benchmarks" / f"{receipt.job}.tsv")
        return sorted(kept)

    def _exists(self, output: str) -> bool:
        return (self._root / output).exists()

    def _is_read_by_study(self, output: str) -> bool:
        return (self._root / output).resolve() in self._read_by_study

    @cached_property
    def _read_by_study(self) -> set[Path]:
        files = [file.resolve() for file in self._graph.common.inputs.checksums()]
        return {*files, *(folder for file in files for folder in file.parents)}

    def _clear(self, output: str, receipt: Receipt | None) -> None:
        self._set_aside_others(output, receipt)
        if (path := self._root / output).is_dir():
            shutil.rmtree(path)
        self._remove(path)
        self._remove(self._results.record(output))

    def _remove(self, file: Path) -> None:
        file.unlink(missing_ok=True)
        self._results.remove_empty(file.parent)

    def _set_aside_others(self, output: str, receipt: Receipt | None) -> None:
        """Move away each file in the output's place that is not as a job wrote it."""
        written = (receipt and receipt.files) or {}
        others = [
            file
            for name, file in self._results.files(output).items()
            if file.is_symlink()
            or name not in written
            or self._graph.checksums.of(file) != written[name]
        ]
        # work/ is large, and may be on another disk.
        home = self._root / WORK if output.startswith(WORK) else self._root
        for file in others:
            target = home / _ASIDE / self._now / file.relative_to(home)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(file, target)
        if others:
            log.warning(
                "%s is not as lexprobe left it. What differs was moved to %s.",
                self._root / output,
                home / _ASIDE / self._now,
            )

    def _drop_equal_copies(self) -> None:
        """A job has written the same bytes again, as after a kill just before its receipt."""
        for home in (self._root, self._root / WORK):
            for batch in (home / _ASIDE).glob("*"):
                for copy in list(batch.rglob("*")):
                    new = home / copy.relative_to(batch)
                    are_plain = all(f.is_file() and not f.is_symlink() for f in (copy, new))
                    if are_plain and filecmp.cmp(copy, new, shallow=False):
                        self._remove(copy)

    def _publish(self, cache: Path) -> None:
        for output, node in self._graph.planned.items():
            receipt = self._results.finished(output, node.key)
            if receipt and _is_dear(output, receipt) and self._exists(output):
                shared = Results(cache / node.key)
                if not any(one.files is not None for _, one in shared.receipts()):
                    _copy(Twin(self._results, output, receipt), shared, output, shutil.copyfile)


def _is_dear(output: str, receipt: Receipt) -> bool:
    is_step = output.startswith(WORK) and not output.startswith(_DEAR_WORK)
    return receipt.is_costly and not is_step and not _is_spare(output)


def _is_spare(output: str) -> bool:
    return Path(output).name.startswith(".")


def _copy(
    source: Twin, results: Results, output: str, copy: Callable[[Path, Path], object]
) -> None:
    """A kill leaves either all of it, with its receipt, or nothing."""
    results.write(output, source.receipt._replace(files=None))
    with staged(results.root / output) as draft:
        if "." not in (files := source.receipt.files or {}):
            draft.mkdir()
        for name in files:
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            copy(source.results.root / source.output / name, draft / name)
    results.write(output, source.receipt)
