"""What a job is, and what the parts of a plan share."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from lexprobe.jobs.digest import Code
from lexprobe.jobs.paths import Layout
from lexprobe.jobs.reads import Inputs
from lexprobe.study import resources
from lexprobe.study.resources import CorpusSize, Request
from lexprobe.study.study import Study
from lexprobe.study.vectors import outside_grid

# Snakemake lowers these to --cores and to --max-threads.
MANY_THREADS, SOME_THREADS = 32, 8

SMALL, LARGE = Request(1000, 10), Request(4000, 60)
PER_CELL = Request(1500, 30)


@dataclass(frozen=True)
class Job:
    """A job runs again when `inputs`, `settings`, `depends` or `reads` changes, and only then."""

    inputs: Mapping[str, str | list[str]] = field(default_factory=dict)
    settings: Any = None
    depends: Sequence[str] = ()
    """Digests of its code, with the libraries that it imports."""
    request: Request | Callable[[], Request] = SMALL
    """A function is called again when the job is submitted, and its inputs exist."""
    threads: int = 1
    env: str = ""
    reads: Sequence[Path] = ()
    """Its files from outside the workflow."""
    is_costly: bool = False
    """Then an equal result is reused. It must have one output, which no name decides."""

    def listed(self) -> dict[str, list[str]]:
        return {role: [own] if isinstance(own, str) else own for role, own in self.inputs.items()}

    def settings_json(self) -> str:
        return json.dumps(to_jsonable_python(self.settings))


class Common:
    """One study, with its inputs and the spaces of its grid."""

    def __init__(
        self,
        study: Study,
        scripts: Path,
        memo_folder: Path,
        max_threads: int,
        in_conda: bool = False,
    ) -> None:
        self.study = study
        self.inputs = Inputs(study, memo_folder)
        self.paths = Layout(study.name)
        self.trained = study.trained_spaces()
        apart = outside_grid(study)
        self.pretrained = {n: v for n, v in study.pretrained_spaces().items() if n not in apart}
        self.spaces = [*self.trained, *self.pretrained]
        self.ratings = list(self.inputs.ratings)
        self.max_threads = max_threads
        self.in_conda = in_conda
        self.memo_folder = memo_folder
        source = Code(memo_folder, scripts.with_name("envs") if in_conda else None)
        self.digest = cache(
            lambda script, functions, data: source.digest(scripts / f"{script}.py", functions, data)
        )


class Jobs:
    """A part of the plan. A method that returns a `Job` has its rule's name and wildcards.

    A part declares the files that it reads when it is made, through `inputs`.
    """

    def __init__(self, common: Common) -> None:
        self.common = common
        self.study, self.inputs, self.paths = common.study, common.inputs, common.paths

    def targets(self) -> list[str]:
        """What a whole run makes, beside `reported`."""
        return []

    def reported(self) -> list[str]:
        """The results that the report is written from."""
        return []

    def constraints(self) -> Mapping[str, Iterable[str]]:
        """The values that this part's wildcards may take."""
        return {}

    def prepare(self, *, on_cluster: bool) -> None:
        """Runs before the first job, on the login node, which has a network."""

    def code(self, script: str, *functions: str, data: tuple[str, ...] = ()) -> str:
        """A digest of a script, of the functions that it loads by name, and of all they import."""
        return self.common.digest(script, functions, data)

    def threads(self, wanted: int) -> int:
        return min(wanted, self.common.max_threads)

    def share(self, n_alike: int) -> int:
        """Many short jobs do better side by side than one by one on all threads."""
        return self.threads(max(1, SOME_THREADS // n_alike))

    def size(self, corpus: str) -> CorpusSize:
        settings = self.study.corpora[corpus]
        text_bytes = sum(shard.text_bytes for shard in self.inputs.shards[corpus])
        if settings.max_tokens:
            text_bytes = min(text_bytes, settings.max_tokens * resources.BYTES_PER_TOKEN)
        return CorpusSize(text_bytes, settings.min_count)

    def stores(self, corpora: Iterable[str]) -> list[str]:
        return [self.paths.tokens.format(corpus=corpus) for corpus in corpora]
