"""Graphs."""

from typing import Any

from .module import parse_assembly
from .value import ValueRef


def get_function_cfg(func: Any, show_inst: bool = True) -> str:
    """The control-flow graph of a `ValueRef` or of a function of `llvmlite.ir`, for Graphviz."""
    if not isinstance(func, ValueRef):
        func = parse_assembly(str(func.module)).get_function(func.name)
    func._expect("function")
    if func.is_declaration:
        raise ValueError(f"@{func.name} has no body")
    return str(func.module._operate({"graph": [func._current(), f"CFG for '{func.name}' function", bool(show_inst)]}))


def view_dot_graph(graph: str, filename: str | None = None, view: bool = False) -> Any:
    """With `view`, draws a graph, opens the picture and gives its path. Else gives an object that notebooks show.

    It needs the package `graphviz`.
    """
    import graphviz

    source = graphviz.Source(graph)
    return source.render(filename, view=True) if view else source
