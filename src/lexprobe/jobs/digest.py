"""Digests of the code that a job runs: its script, the modules that it imports, and libraries."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from lexprobe.runtime.code import PACKAGE, Modules, Source, digest_of, module_file
from lexprobe.runtime.memo import Checksums, fingerprint, or_last_seen

# Libraries that decide no byte of any result. Every other one is part of a job's digest.
PLUMBING = {
    *("huggingface_hub", "joblib", "platformdirs", "pooch", "pydantic", "pydantic_core", "rich"),
    *("threadpoolctl", "xopen", "yaml"),
}
# Those that are installed under another name than they are imported by.
PACKAGES = {
    "cv2": ["opencv-python-headless", "opencv-python"],
    "PIL": ["pillow"],
    "python_calamine": ["python-calamine"],
    "sklearn": ["scikit-learn"],
    "transformers": ["transformers", "tokenizers"],
}


class Code:
    """Follows imports through the package's source, without running any of it."""

    def __init__(self, memo_folder: Path, envs: Path | None = None) -> None:
        """`envs` is the folder of the conda environments, if jobs run in those."""
        self._libraries = _Libraries(memo_folder / "libraries", envs)
        self._resources = Checksums(memo_folder / "resources.json")
        self._modules = Modules(memo_folder)

    def digest(self, script: Path, functions: Sequence[str] = (), data: Sequence[str] = ()) -> str:
        """Changes with the script, the `module:name` functions, and all that they import.

        A library counts by its version. Comments, docstrings and layout do not count. `data` are
        globs of the package's other files that the job reads, such as templates.
        """
        modules = self.closure(script, functions)
        imported = {name.partition(".")[0] for one in modules.values() for name in one["imports"]}
        files = [file for pattern in data for file in sorted(PACKAGE.glob(pattern))]
        resources = self._resources.of_each(files).values()
        self._resources.save()
        versions = self._libraries.versions(imported - {PACKAGE.name})
        return fingerprint([digest_of(modules), *resources, versions])

    def closure(self, script: Path, functions: Sequence[str] = ()) -> dict[Path, Source]:
        named = filter(None, (module_file(function.split(":")[0]) for function in functions))
        return self._modules.reached_from([script, *named])


class _Libraries:
    def __init__(self, memo_folder: Path, envs: Path | None) -> None:
        self._memo_folder = memo_folder
        self._pins = envs and [file.read_text() for file in sorted(envs.glob("*.yaml"))]
        self._version = cache(self._look_up)

    def versions(self, modules: set[str]) -> object:
        if self._pins:
            return self._pins
        deciding = sorted(modules - sys.stdlib_module_names - PLUMBING)
        return [sys.version_info[:2], {module: self._version(module) for module in deciding}]

    def _look_up(self, module: str) -> str:
        found = ""
        for package in PACKAGES.get(module, [module]):
            with suppress(PackageNotFoundError):
                found += f"{version(package)} "
        return or_last_seen(self._memo_folder / module, found)
