"""Prints the IR that Numba makes for the function `example` of a file, before any pass and without its wrappers."""

import os
import runpy
import sys

os.environ["NUMBA_CPU_NAME"] = "generic"

from numba.core.codegen import CPUCodeLibrary

modules = []
add_ir_module = CPUCodeLibrary.add_ir_module


def record(library, module):
    modules.append(module)
    add_ir_module(library, module)


CPUCodeLibrary.add_ir_module = record
example = runpy.run_path(sys.argv[1], run_name="__main__")["example"]
name = example.overloads[example.signatures[0]].fndesc.mangled_name
module = next(it for it in modules if name in it.globals and not it.globals[name].is_declaration)
module.name = sys.argv[1]
print(module)
