"""Optimizes LLVM IR and compiles it to WebAssembly, with no LLVM inside.

>>> import llathe
>>> llathe.compile("define i32 @twice(i32 %x) { %y = add i32 %x, %x  ret i32 %y }").wasm[:4]
b'\\x00asm'

`llathe.binding` has modules, pass managers and a JIT, under the names of `llvmlite.binding`.
"""

from ._api import check, compile, list_passes, optimize, verify
from ._errors import LlatheError
from ._options import CheckOptions, CompileOptions, PipelineOptions, Tuning
from ._results import (
    CheckedChange,
    CheckReport,
    Compiled,
    Counterexample,
    Note,
    Optimized,
    PassInfo,
    Printout,
    Remark,
    Replay,
    Report,
    SourceLocation,
    Tally,
    Timing,
)
from ._sources import Source, Sources

__all__ = [
    "CheckOptions",
    "CheckReport",
    "CheckedChange",
    "CompileOptions",
    "Compiled",
    "Counterexample",
    "LlatheError",
    "Note",
    "Optimized",
    "PassInfo",
    "PipelineOptions",
    "Printout",
    "Remark",
    "Replay",
    "Report",
    "Source",
    "SourceLocation",
    "Sources",
    "Tally",
    "Timing",
    "Tuning",
    "check",
    "compile",
    "list_passes",
    "optimize",
    "verify",
]


def __getattr__(name: str) -> str:
    if name != "__version__":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    # This takes longer to import than all the rest.
    from importlib.metadata import version

    return version(__name__)
