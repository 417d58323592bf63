"""Digests of the code that a job runs: its script, the modules that it imports, and libraries."""

import ast
import importlib.util
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.metadata import distributions
from pathlib import Path
from typing import TypedDict

from lexprobe.workflow.memo import Checksums, Memo, fingerprint, or_last_seen

PACKAGE = Path(__file__).resolve().parents[1]


# Libraries that decide no byte of any result. Every other one is part of a job's digest.
PLUMBING = {
    *("huggingface_hub", "joblib", "platformdirs", "pooch", "pydantic", "pydantic_core", "rich"),
    *("threadpoolctl", "xopen", "yaml"),
}
# Those that are installed under another name than they are imported by.
PACKAGES = {
    "bs4": ["beautifulsoup4"],
    "cv2": ["opencv-python-headless", "opencv-python"],
    "PIL": ["pillow"],
    "sklearn": ["scikit-learn"],
    "transformers": ["transformers", "tokenizers"],
}


class Source(TypedDict):
    digest: str
    imports: list[str]


class Code:
    """Follows imports through the package's source, without running any of it."""

    def __init__(self, memo_folder: Path, envs: Path | None = None) -> None:
        """`envs` is the folder of the conda environments, if jobs run in those."""
        self._libraries = _Libraries(memo_folder / "libraries", envs)
        self._resources = Checksums(memo_folder / "resources.json")
        version = fingerprint(Path(__file__).read_text(encoding="utf-8"))
        self._sources = Memo(memo_folder / f"code-{version}.json", _read)

    def digest(self, script: Path, functions: Sequence[str] = (), data: Sequence[str] = ()) -> str:
        """Changes when the script, the `module:name` functions or anything they import does,
        which includes the version of a library.

        Comments, docstrings and layout do not count. `data` are globs of the package's other
        files that the job reads, such as templates.
        """
        sources = self.closure(script, functions).values()
        imported = {name.partition(".")[0] for source in sources for name in source["imports"]}
        files = [file for pattern in data for file in sorted(PACKAGE.glob(pattern))]
        resources = self._resources.of_each(files).values()
        self._resources.save()
        return fingerprint(
            [
                *sorted(source["digest"] for source in sources),
                *resources,
                self._libraries.versions(imported - {PACKAGE.name}),
            ]
        )

    def closure(self, script: Path, functions: Sequence[str] = ()) -> dict[Path, Source]:
        found: dict[Path, Source] = {}
        waiting = [script, *(module_file(function.split(":")[0]) for function in functions)]
        while waiting:
            path = waiting.pop()
            if path is not None and path not in found:
                found[path] = self._sources.of(path)
                waiting += map(module_file, found[path]["imports"])
        self._sources.save()
        return found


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
        packages = PACKAGES.get(module, [module])
        found = " ".join(one.version for name in packages for one in distributions(name=name))
        return or_last_seen(self._memo_folder / module, found)


def module_file(name: str) -> Path | None:
    """The source of one of the package's modules; None for any other name."""
    top, *inner = name.split(".")
    if top != PACKAGE.name:
        return None
    path = PACKAGE.joinpath(*inner)
    return next((p for p in (path / "__init__.py", path.with_suffix(".py")) if p.is_file()), None)


def _read(path: Path) -> Source:
    tree = _WithoutProse().visit(ast.parse(path.read_bytes(), path))
    return {
        "digest": fingerprint(ast.unparse(tree)),
        "imports": sorted({name for node in ast.walk(tree) for name in _imported(node, path)}),
    }


class _WithoutProse(ast.NodeTransformer):
    """Drops docstrings, and imports that only a type checker makes."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else node

    def visit_If(self, node: ast.If) -> ast.AST | list[ast.stmt]:
        self.generic_visit(node)
        return node.orelse if ast.unparse(node.test) == "TYPE_CHECKING" else node


def _imported(node: ast.AST, path: Path) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        module = node.module or ""
        if node.level:
            package = ".".join(path.parent.relative_to(PACKAGE.parent).parts)
            module = importlib.util.resolve_name("." * node.level + module, package)
        yield module
        yield from (f"{module}.{alias.name}" for alias in node.names)
