"""The calls that take sources and give a result. Each lets other threads run meanwhile."""

from typing import Unpack

from . import _core
from ._errors import LlatheError
from ._options import CheckOptions, CompileOptions, PipelineOptions, to_request
from ._results import CheckReport, Compiled, Optimized, PassInfo
from ._service import call
from ._sources import OneSource, Sources, to_input, to_inputs


def optimize(sources: Sources, **options: Unpack[PipelineOptions]) -> Optimized:
    """Runs a pipeline of passes, and gives the IR."""
    summary, text = call("optimize", {"options": to_request(options, PipelineOptions)}, to_inputs(sources))
    return Optimized._read(summary, ir=text.decode())


def compile(sources: Sources, **options: Unpack[CompileOptions]) -> Compiled:
    """Runs a pipeline of passes, and gives WebAssembly."""
    if isinstance(flags := options.get("wasm_opt"), bool):
        options["wasm_opt"] = ["-O2"] if flags else None
    if options.get("wasm_opt") is not None and _core.IS_PYODIDE:
        raise LlatheError("`wasm_opt` needs Binaryen, which Pyodide does not have")
    request = {"options": to_request(options, CompileOptions)}
    (summary, source_map), wasm = call("compile", request, to_inputs(sources))
    return Compiled._read(summary, wasm=wasm, source_map=source_map)


def check(sources: Sources, *, against: OneSource | None = None, **options: Unpack[CheckOptions]) -> CheckReport:
    """Proves, or else tests, that each step of `passes` keeps every function's meaning.

    With no `passes`, it compares the functions of `against` with their namesakes, or else `@tgt` with `@src`.
    """
    inputs = to_inputs(sources) + ([] if against is None else [to_input(against, "<against>")])
    value, _ = call("check", {"options": to_request(options, CheckOptions), "against": against is not None}, inputs)
    return CheckReport._read(*value)


def verify(sources: Sources) -> None:
    """Raises unless the sources are valid IR that can be linked."""
    call("verify", {}, to_inputs(sources))


def list_passes() -> list[PassInfo]:
    """The passes that pipeline text can name."""
    return [PassInfo(it["name"], it["kind"], it["description"]) for it in call("listPasses", {})[0]]
