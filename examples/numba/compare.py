"""Runs the page's function in the interpreter and under `njit`."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import njit, typeof

# Numba loads most of itself when it first compiles, which is no part of a function's own time.
njit(lambda: 0)()


def seconds(function: Callable[[Any], object], argument: object) -> float:
    start = time.perf_counter()
    function(argument)
    return time.perf_counter() - start


def compare(source: str, width: int, height: int, report: Callable[[str], None]) -> dict[str, object]:
    names: dict[str, Any] = {"np": np, "__name__": "__main__"}
    exec(source, names)  # noqa: S102
    draw = names["draw"]
    # The function can be edited, so an index may be wrong.
    compiled = njit(draw, boundscheck=True)
    expected, image = np.zeros((2, height, width))

    report("Compiling…")
    times = {"compile": seconds(compiled.compile, (typeof(image),))}
    # The browser optimizes Wasm once it has run for a while.
    times["njit"] = min(seconds(compiled, np.zeros_like(image)) for _ in range(5))
    compiled(image)
    report("Running in Python…")
    times["python"] = seconds(draw, expected)

    colors = 255 * np.clip(image, 0, 1)[..., None] ** np.array([0.9, 0.55, 0.3, 0])
    return {"seconds": times, "isSame": bool(np.allclose(image, expected)), "pixels": colors.astype(np.uint8).tobytes()}
