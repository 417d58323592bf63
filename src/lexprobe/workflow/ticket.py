"""What a running job is told of its place in the study, and how it earns its receipts."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from lexprobe.runtime.errors import UserError
from lexprobe.runtime.progress import log
from lexprobe.workflow.memo import Stamp, sha256, stamp
from lexprobe.workflow.receipts import Platform, Receipt, Results, platforms, spare_of

# The parts of a recipe, named as messages name them.
SETTINGS, CODE, FILES = "settings", "code or libraries", "input files"

_AGAIN = "Run the same command again."


class Ticket(NamedTuple):
    root: str
    job: str
    recipe: dict[str, str]
    key: str
    is_costly: bool
    outputs: list[str]
    inputs: list[tuple[str, str]] | None
    """The outputs that it reads, with their keys. None if it was not expected to need them."""
    reads: dict[str, Stamp]
    """Its files from outside the workflow, as they were when their checksums were taken."""

    @property
    def results(self) -> Results:
        return Results(Path(self.root))

    def redeem(self, work: Callable[[], Platform]) -> None:
        """Make the outputs by `work`, unless a spare result is the same, and write receipts."""
        spare = self.results.receipt(spare_of(self.outputs[0]))
        if spare and spare.files is not None and spare.key == self.key:
            return self._take(spare)
        inputs = self.input_receipts()
        contents, upstream = [one.content for one in inputs], platforms(inputs)
        if spare and (spare.recipe, spare.inputs) == (self.recipe, contents):
            return self._take(spare._replace(key=self.key, upstream=upstream))

        begun = Receipt(
            self.job, self.recipe, self.key, self.is_costly, contents, None, {}, upstream
        )
        others = {file: stamp(file) for out in self.outputs for file in self._files(out).values()}
        for output in self.outputs:
            self.results.write(output, begun)
        self._check_reads()
        platform = work()
        self._check_reads()
        for output in self.outputs:
            own = {n: f for n, f in self._files(output).items() if others.get(f) != stamp(f)}
            files = {name: sha256(file) for name, file in own.items()}
            self.results.write(output, begun._replace(files=files, platform=platform))
        return None

    def input_receipts(self) -> list[Receipt]:
        """A cluster's node plans anew, so an edit since the run began shows as another key."""
        found = [self.results.finished(output, key) for output, key in self.inputs or []]
        if self.inputs is None or None in found:
            raise UserError(f"The study, its files or its results changed during the run. {_AGAIN}")
        return [receipt for receipt in found if receipt]

    def _files(self, output: str) -> dict[str, Path]:
        return {name: file for name, file in self.results.files(output).items() if file.exists()}

    def _take(self, receipt: Receipt) -> None:
        (output,), results = self.outputs, self.results
        results.write(output, receipt._replace(job=self.job))
        (results.root / spare_of(output)).replace(results.root / output)
        results.record(spare_of(output)).unlink()
        log.info("Reused an equal result.")

    def _check_reads(self) -> None:
        for name, before in self.reads.items():
            if not Path(name).exists() or stamp(Path(name)) != list(before):
                raise UserError(f"{name} was changed during the run. {_AGAIN}")
