"""Edits of Python and C files that find their place by name, and fail if it is not there.

A scope is the dotted name of a function or class, or of a C function; without one it is the whole file.
"""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

NOTICE = "Changed by llathe's build for Pyodide."

Definition = ast.FunctionDef | ast.ClassDef


class MissingPlace(Exception):
    """The source is not what an edit was written for."""

    def __init__(self, path: Path, what: str, scope: str = "") -> None:
        super().__init__(f"{path}: expected {what}" + (f" in `{scope}`" if scope else ""))


class PythonFile:
    """New code may use `wasm32.MODULE`, which is imported just above the top-level statement that holds it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._write(self._lines() + [f"\n# {NOTICE}\n".encode()])

    def assign(self, name: str, value: str, scope: str = "") -> None:
        """Changes what the one assignment to `name` assigns. In `value`, `{}` is what it did before."""
        old = self._assignment(name, scope).value
        self._replace([old], value.replace("{}", ast.unparse(old)))

    def follow(self, name: str, statement: str, scope: str) -> None:
        """Adds a statement after the one assignment to `name`."""
        assignment = self._assignment(name, scope)
        self._replace([assignment], f"{ast.unparse(assignment)}; {statement}")

    def rename(self, old: str, new: str, scope: str = "") -> None:
        """Replaces each use of a name, which may be dotted."""
        names = (node for node in ast.walk(self._scope(scope)) if isinstance(node, ast.Name | ast.Attribute))
        uses = [node for node in names if isinstance(node.ctx, ast.Load) and ast.unparse(node) == old]
        if not uses:
            raise MissingPlace(self.path, f"a use of `{old}`", scope)
        self._replace(list(uses), new)

    def decorate(self, scope: str, decorator: str) -> None:
        """Gives a function or class an outermost decorator."""
        definition = self._scope(scope)
        if not isinstance(definition, Definition):
            raise MissingPlace(self.path, "the name of a function or class")
        lines, line = self._lines(), _first_line(definition)
        lines.insert(line - 1, f"{' ' * definition.col_offset}@{decorator}\n".encode())
        self._write(self._with_imports(lines, decorator, line))

    def _scope(self, scope: str) -> ast.Module | Definition:
        node: ast.Module | Definition = ast.parse(self.path.read_bytes())
        for name in filter(None, scope.split(".")):
            found = [inner for inner in _own_nodes(node) if isinstance(inner, Definition) and inner.name == name]
            if len(found) != 1:
                raise MissingPlace(self.path, f"one definition of `{scope}`")
            node = found[0]
        return node

    def _assignment(self, name: str, scope: str) -> ast.Assign:
        assignments = (node for node in _own_nodes(self._scope(scope)) if isinstance(node, ast.Assign))
        found = [node for node in assignments if name in map(ast.unparse, node.targets)]
        if len(found) != 1:
            raise MissingPlace(self.path, f"one assignment to `{name}`", scope)
        return found[0]

    def _replace(self, nodes: list[ast.expr | ast.stmt], code: str) -> None:
        lines = self._lines()
        for node in sorted(nodes, key=lambda node: (node.lineno, node.col_offset), reverse=True):
            first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
            joined = lines[first][: node.col_offset] + code.encode() + lines[last][node.end_col_offset :]
            lines[first : last + 1] = [joined]
        self._write(self._with_imports(lines, code, min(node.lineno for node in nodes)))

    def _with_imports(self, lines: list[bytes], code: str, line: int) -> list[bytes]:
        # At the top of the file, an import could close a cycle.
        above = max(start for start in map(_first_line, self._scope("").body) if start <= line) - 1
        modules = sorted(set(re.findall(r"\bwasm32\.(\w+)", code)))
        wanted = [f"import numba.wasm32.{module}; from numba import wasm32\n".encode() for module in modules]
        return lines[:above] + [new for new in wanted if new not in lines[:above]] + lines[above:]

    def _lines(self) -> list[bytes]:
        # `ast` counts columns in bytes.
        return self.path.read_bytes().splitlines(keepends=True)

    def _write(self, lines: list[bytes]) -> None:
        self.path.write_bytes(b"".join(lines))
        self._scope("")


def _first_line(statement: ast.stmt) -> int:
    decorators = statement.decorator_list if isinstance(statement, Definition) else []
    return decorators[0].lineno if decorators else statement.lineno


def _own_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    """All that is in a scope, but not in the functions and classes inside it."""
    work = list(ast.iter_child_nodes(scope))
    while work:
        node = work.pop()
        yield node
        if not isinstance(node, Definition):
            work.extend(ast.iter_child_nodes(node))


class CFile:
    """New code may use what `wasm32/wasm32.h` defines, after `include_ours`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._text = path.read_text("utf-8")
        self._splice(len(self._text), len(self._text), f"\n/* {NOTICE} */\n")

    def include_ours(self) -> None:
        self._splice(len(self._text), len(self._text), '#include "wasm32/wasm32.h"\n')

    def rename(self, old: str, new: str, scope: str = "") -> None:
        """Replaces each use of an identifier. A function's scope has its parameters and its body."""
        start, _, end = self._function(scope) if scope else (0, 0, len(self._text))
        code, count = re.subn(rf"\b{old}\b", new, self._text[start:end])
        if not count:
            raise MissingPlace(self.path, f"a use of `{old}`", scope)
        self._splice(start, end, code)

    def begin(self, scope: str, statement: str) -> None:
        """Adds a statement at the start of a function."""
        _, body, _ = self._function(scope)
        self._splice(body, body, f"\n    {statement}")

    def _function(self, name: str) -> tuple[int, int, int]:
        """Where the function's name and its body start, and where it ends: at a brace in the first column."""
        found = list(re.finditer(rf"^(?:\w[\w *]*)?\b{name}\s*\([^;{{}}]*\)\s*\{{", self._text, re.MULTILINE))
        if len(found) != 1:
            raise MissingPlace(self.path, f"one definition of `{name}`")
        return found[0].start(), found[0].end(), self._text.index("\n}", found[0].end())

    def _splice(self, start: int, end: int, code: str) -> None:
        self._text = self._text[:start] + code + self._text[end:]
        self.path.write_text(self._text, "utf-8")
