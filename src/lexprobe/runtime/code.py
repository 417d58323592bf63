"""Telling one version of code from another, by following its imports without running any of it."""

import ast
import hashlib
import importlib.util
import inspect
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import TypedDict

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
    return {"digest": hashlib.sha256(code.encode()).hexdigest()[:24], "imports": imports}


def module_file(name: str) -> Path | None:
    """The source of one of the package's modules; None for any other name."""
    top, *inner = name.split(".")
    if top != PACKAGE.name:
        return None
    path = PACKAGE.joinpath(*inner)
    return next((p for p in (path / "__init__.py", path.with_suffix(".py")) if p.is_file()), None)


def reached_from(files: Iterable[Path], imports: Callable[[Path], Iterable[str]]) -> list[Path]:
    """`files`, then the package's modules that they import, directly or not, in a fixed order."""
    found, names = list(dict.fromkeys(files)), set[str]()
    for path in found:  # grows as imports are found
        new = sorted(set(imports(path)) - names)
        names.update(new)
        found += [file for file in map(module_file, new) if file and file not in found]
    return found


@cache
def source_digest(module: str) -> str:
    """A hash of a loaded module and of all that it imports from lexprobe.

    Every job takes some as it starts, so this hashes bytes, which is far quicker than syntax.
    """
    files = reached_from([Path(inspect.getfile(sys.modules[module])).resolve()], _own_imports)
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:16]


@cache
def _own_imports(path: Path) -> list[str]:
    return list(_imported(ast.parse(path.read_bytes(), path).body, path))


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
