"""The twin of the native extension inside Pyodide, over the WebAssembly of the npm package.

Pyodide destroys the proxy of an argument when the call ends, so nothing here has to.
"""

import functools
import os
from typing import TYPE_CHECKING, Any

import pyodide_js
from pyodide.ffi import to_js

from . import script

if TYPE_CHECKING:
    from . import RunScript


@functools.cache
def _service() -> Any:
    return script.exports().Service.new(pyodide_js.FS.readFile(os.path.join(script.FOLDER, "llathe.wasm")))


def call(request: str, inputs: str, data: bytes) -> tuple[str, bytes]:
    """Serves a request. Gives the reply, and the text or WebAssembly that was made."""
    reply, output = _service().call(request, inputs, to_js(data))
    return reply, output.to_bytes()


def operate(module: int, operation: str) -> str:
    """Does one thing with an open module."""
    reply: str = _service().operate(module, operation)
    return reply


def close_module(module: int) -> None:
    """Frees a module, unless it has gone already."""
    _service().closeModule(module)


def run_pipeline(module: int, plan: str, run_script: "RunScript | None") -> str:
    """Runs passes on an open module. `run_script` runs a stage of one that is written in Python."""
    reply: str = _service().runPipeline(module, plan, run_script)
    return reply


def run_command(words: list[str]) -> int:
    """Runs a command line, whose first word is the program's name, and gives the exit code."""
    from .system import System

    code: int = _service().runCommand(words, System())
    return code
