"""A JIT for Python inside Pyodide: llvmlite builds the IR, llathe compiles it, and ctypes calls it."""

import ctypes
import tempfile
from collections.abc import Sequence

import llathe
from js import Object
from llvmlite import ir
from pyodide.ffi import to_js


def polynomial_module(coefficients: Sequence[float]) -> ir.Module:
    """`evaluate(values, count)` replaces each value with the polynomial's, and returns the sum of those."""
    double, size = ir.DoubleType(), ir.IntType(32)
    module = ir.Module()
    module.triple = "wasm32-unknown-emscripten"
    function = ir.Function(module, ir.FunctionType(double, [double.as_pointer(), size]), "evaluate")
    values, count = function.args
    entry, test, body, done = map(function.append_basic_block, ["entry", "test", "body", "done"])

    build = ir.IRBuilder(entry)
    index, total = build.alloca(size), build.alloca(double)
    build.store(size(0), index)
    build.store(double(0), total)
    build.branch(test)

    build.position_at_end(test)
    position = build.load(index)
    build.cbranch(build.icmp_signed("<", position, count), body, done)

    build.position_at_end(body)
    place = build.gep(values, [position], inbounds=True)
    x, y = build.load(place), double(coefficients[0])
    for coefficient in coefficients[1:]:
        y = build.fadd(build.fmul(y, x), double(coefficient))
    build.store(y, place)
    build.store(build.fadd(build.load(total), y), total)
    build.store(build.add(position, size(1)), index)
    build.branch(test)

    build.position_at_end(done)
    build.ret(build.load(total))
    return module


async def load(module: ir.Module) -> ctypes.CDLL:
    """Compiles a module of llvmlite's, and loads it as a shared library."""
    options = to_js({"output": "side-module"}, dict_converter=Object.fromEntries)
    compiled = await llathe.compile(str(module), options)
    # The loader knows a library by its path, so each needs one of its own.
    with tempfile.NamedTemporaryFile(suffix=".so", delete=False) as file:
        file.write(compiled.wasm.to_bytes())
    return ctypes.CDLL(file.name)


async def main() -> None:
    for coefficients in [2, -3, 1], [1, 0, 0, 0.5]:
        evaluate = (await load(polynomial_module(coefficients))).evaluate
        evaluate.restype = ctypes.c_double
        values = (ctypes.c_double * 4)(0, 1, 2, 3)
        print(evaluate(values, len(values)), list(values))
