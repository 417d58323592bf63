"""Costly results that may save a job its work. A run finds them, and the job tries them."""

import json
import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from lexprobe.runtime.files import staged, write_json
from lexprobe.runtime.memo import sha256
from lexprobe.workflow.receipts import Receipt, Results

_SPARE = ".spare"


class Offer(NamedTuple):
    """An output, of this study or another, that was made by a job's recipe."""

    root: str
    output: str
    key: str

    @property
    def results(self) -> Results:
        return Results(Path(self.root))

    def places(self) -> list[Offer]:
        """Its own study may be about to replace it."""
        return [self, self._replace(output=spare_of(self.output, self.key))]

    def copy(self, results: Results, output: str, receipt: Receipt) -> bool:
        """False, and nothing is copied, if it is gone or is not as the receipt says."""
        files = receipt.files or {}
        with suppress(FileNotFoundError, PermissionError), staged(results.root / output) as draft:
            if "." not in files:
                draft.mkdir()
            for name, checksum in files.items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(self.results.root / self.output / name, draft / name)
                if sha256(draft / name) != checksum:
                    raise FileNotFoundError(name)
            results.write(output, receipt)
            return True
        return False


class Offers(NamedTuple):
    """Those for one job. With `has_twin` one of them will do, so it needs nothing from work/."""

    found: list[Offer]
    has_twin: bool


def save_offers(results: Results, by_output: dict[str, Offers]) -> None:
    write_json(results.records / "offers", by_output)


def offers_for(results: Results, output: str) -> Offers:
    with suppress(OSError, KeyError, ValueError):
        found, has_twin = json.loads((results.records / "offers").read_bytes())[output]
        return Offers([Offer(*one) for one in found], has_twin)
    return Offers([], has_twin=False)


def spare_of(output: str, key: str) -> str:
    """Where a costly result stays, from when its job runs again until a run has succeeded."""
    path = Path(output)
    return str(path.with_name(f".{path.name[:100]}.{key}{_SPARE}"))


def is_spare(output: str) -> bool:
    return Path(output).name.startswith(".") and output.endswith(_SPARE)
