"""Prints the IR that Numba makes for the function `example` of a file.

If the file has `arguments`, that is the finished IR, as `inspect_llvm` gives it, with a `main` that calls the function
and prints its result, and a comment with what Numba's own code returned. Otherwise it is the IR before any pass.
"""

import os
import runpy
import sys

os.environ["NUMBA_CPU_NAME"] = "generic"

import numpy
from llvmlite import ir
from numba.core.codegen import CPUCodeLibrary

modules: list[ir.Module] = []
add_ir_module = CPUCodeLibrary.add_ir_module


def record(library: CPUCodeLibrary, module: ir.Module) -> None:
    modules.append(module)
    add_ir_module(library, module)


def array_argument(name: str, array: numpy.ndarray) -> tuple[str, list[str]]:
    """The variable that holds an array's memory, and the values in which Numba passes the array."""
    owner = array if array.base is None else array.base
    data = "".join(f"\\{byte:02X}" for byte in owner.tobytes())
    start = f"ptr getelementptr (i8, ptr {name}, i64 {array.ctypes.data - owner.ctypes.data})"
    values = ["ptr null", "ptr null", f"i64 {array.size}", f"i64 {array.itemsize}", start]
    values += [f"i64 {number}" for number in array.shape + array.strides]
    return f'{name} = internal global [{owner.nbytes} x i8] c"{data}", align 16\n', values


def main_function(name: str, arguments: tuple[numpy.ndarray | int, ...], result: float | None) -> str:
    variables, values = "", ["ptr %result", "ptr %exception"]
    for index, argument in enumerate(arguments):
        is_array = isinstance(argument, numpy.ndarray)
        variable, parts = array_argument(f"@argument{index}", argument) if is_array else ("", [f"i64 {argument}"])
        variables, values = variables + variable, values + parts
    kind, conversion = ("double", "%.12g") if isinstance(result, float) else ("i64", "%ld")
    return f"""
; Numba's result: {conversion % result}
{variables}@conversion = private constant [{len(conversion) + 1} x i8] c"{conversion}\\00"
declare i32 @printf(ptr, ...)

define i32 @main() {{
  %result = alloca {kind}
  %exception = alloca ptr
  %status = call i32 @{name}({", ".join(values)})
  %value = load {kind}, ptr %result
  call i32 (ptr, ...) @printf(ptr @conversion, {kind} %value)
  ret i32 %status
}}"""


CPUCodeLibrary.add_ir_module = record
program = runpy.run_path(sys.argv[1], run_name="__main__")
example, arguments = program["example"], program.get("arguments")
result = None if arguments is None else example(*arguments)
name = example.overloads[example.signatures[0]].fndesc.mangled_name
if arguments is None:
    module = next(it for it in modules if name in it.globals and not it.globals[name].is_declaration)
    module.name = sys.argv[1]
    print(module)
else:
    print(example.inspect_llvm(example.signatures[0]) + main_function(name, arguments, result))
