"""Runs the cases of `corpus`, and describes what each gives. As a program it prints that for one module, as JSON.

A case is a function without parameters that compiles and calls something.
"""

import importlib
import json
import sys
from collections.abc import Callable

import numpy as np
from numba import typed


def cases(group: str) -> dict[str, Callable[[], object]]:
    module = importlib.import_module(f"corpus.{group}")
    return {name: value for name, value in vars(module).items() if hasattr(value, "is_case")}


def run(group: str, name: str) -> str:
    return json.dumps(describe(cases(group)[name]()))


def describe(value: object) -> object:
    """Keeps types, order and every digit of an integer. Floats are rounded, as C libraries differ in the last bits."""
    match value:
        case np.ndarray() | np.generic():
            dtype = value.dtype.str if value.dtype.names is None else str(value.dtype.descr)
            digits = 5 if value.dtype in (np.float32, np.complex64) else 11
            items = value.ravel().tolist()
            shown = [f"{item:.{digits}g}" if isinstance(item, float | complex) else repr(item) for item in items]
            return f"{dtype}{list(value.shape)}: {' '.join(shown)}"
        case float() | complex():
            return f"{value:#.11g}"
        case dict() | typed.Dict():
            return {repr(key): describe(item) for key, item in value.items()}
        case tuple() | list() | typed.List():
            return [describe(item) for item in value]
        case set():
            return sorted(map(repr, value))
        case _:
            return repr(value)


if __name__ == "__main__":
    print(json.dumps({name: describe(case()) for name, case in cases(sys.argv[1]).items()}))
