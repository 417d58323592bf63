"""Telling one version of code from another, by following its imports without running any of it."""

import ast
import importlib.util
import inspect
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import TypedDict

from platformdirs import user_cache_path

from lexprobe.runtime.memo import Memo, fingerprint, sha256

PACKAGE = Path(__file__).resolve().parents[1]


class Source(TypedDict):
    digest: str
    imports: list[str]


def read_source(path: Path) -> Source:
    """A digest in which comments, docstrings and layout do not count, and the imported names.

    Names are absolute, and include other packages'. `from a import b` gives `a` and `a.b`.
    """
    tree = ast.parse(path.read_bytes(), path)
    imports = sorted(set(_imported(tree.body, path)))
    code = ast.unparse(_WithoutProse().visit(tree))
    return {"digest": fingerprint(code), "imports": imports}


def module_file(name: str) -> Path | None:
    """The source of one of the package's modules; None for any other name."""
    top, *inner = name.split(".")
    if top != PACKAGE.name:
        return None
    path = PACKAGE.joinpath(*inner)
    return next((p for p in (path / "__init__.py", path.with_suffix(".py")) if p.is_file()), None)


class Modules(Memo):
    """What `read_source` finds in each file, remembered in `folder` because parsing is slow."""

    def __init__(self, folder: Path) -> None:
        reader = fingerprint([sha256(Path(__file__)), sys.version_info[:2], str(PACKAGE)])
        super().__init__(folder / f"code-{reader}.json", read_source)

    def reached_from(self, files: Iterable[Path]) -> dict[Path, Source]:
        """`files`, and the package's modules that they import, directly or not."""
        found, names, waiting = {}, set[str](), list(files)
        for path in waiting:  # grows as imports are found
            if path not in found:
                found[path] = self.of(path)
                new = sorted(set(found[path]["imports"]) - names)
                names.update(new)
                waiting += filter(None, map(module_file, new))
        self.save()
        return found


def digest_of(modules: Mapping[Path, Source]) -> str:
    """The same wherever the files are, and in whatever order."""
    return fingerprint(sorted(source["digest"] for source in modules.values()))


@cache
def source_digest(module: str) -> str:
    """Of a loaded module and of all that it imports from lexprobe."""
    file = Path(inspect.getfile(sys.modules[module])).resolve()
    return digest_of(_installed().reached_from([file]))


def cache_root() -> Path:
    """For what is made from the code. Outside the install, which may be read-only."""
    return Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("lexprobe") / "kernels")


@cache
def _installed() -> Modules:
    return Modules(cache_root())


def _imported(block: Iterable[ast.AST], path: Path) -> Iterator[str]:
    """Looks into statements alone: expressions hold no imports, and are most of a tree."""
    for node in block:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            if node.level and path.is_relative_to(PACKAGE):
                package = ".".join(path.parent.relative_to(PACKAGE.parent).parts)
                module = importlib.util.resolve_name(module, package)
            yield module
            yield from (f"{module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.If) and _is_for_type_checkers(node):
            yield from _imported(node.orelse, path)
        else:
            for part in ("body", "orelse", "handlers", "finalbody", "cases"):
                yield from _imported(getattr(node, part, ()), path)


def _is_for_type_checkers(node: ast.If) -> bool:
    return isinstance(node.test, ast.Name) and node.test.id == "TYPE_CHECKING"


class _WithoutProse(ast.NodeTransformer):
    """Drops docstrings, and imports that only a type checker makes."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else node

    def visit_If(self, node: ast.If) -> ast.AST | list[ast.stmt]:
        self.generic_visit(node)
        return node.orelse if _is_for_type_checkers(node) else node
