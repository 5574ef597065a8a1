"""The five calls that reach the compiler. All else in the package is the same natively and in Pyodide.

Requests and replies are the JSON of the crate `llathe-service`.
"""

import sys
from collections.abc import Callable

# Takes the index of a pass, its stage, its function, and what operates on the module. Gives what the pass raised.
RunScript = Callable[[int, str, int | None, Callable[[str], str]], str | None]

IS_PYODIDE: bool = sys.platform == "emscripten"

if sys.platform == "emscripten":
    from .pyodide import call, close_module, operate, run_command, run_pipeline
else:
    from .._native import call, close_module, operate, run_pipeline
    from .native import run_command

__all__ = ["IS_PYODIDE", "RunScript", "call", "close_module", "operate", "run_command", "run_pipeline"]
