"""A JIT for Python inside Pyodide: llvmlite builds the IR, llathe compiles it, and ctypes calls it."""

import ctypes
from collections.abc import Sequence

import llathe.binding as llvm
from llvmlite import ir


def polynomial_module(coefficients: Sequence[float]) -> ir.Module:
    """`evaluate(values, count)` replaces each value with the polynomial's, and returns the sum of those."""
    double, size = ir.DoubleType(), ir.IntType(32)
    module = ir.Module()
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


def compile_module(module: ir.Module) -> llvm.ExecutionEngine:
    """Optimizes a module of llvmlite's. Its code lasts for as long as the engine."""
    machine = llvm.Target.from_default_triple().create_target_machine()
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=2))
    parsed = llvm.parse_assembly(str(module))
    builder.getModulePassManager().run(parsed, builder)
    return llvm.create_mcjit_compiler(parsed, machine)


Evaluate = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.POINTER(ctypes.c_double), ctypes.c_int)

for coefficients in [2.0, -3, 1], [1, 0, 0, 0.5]:
    with compile_module(polynomial_module(coefficients)) as engine:
        evaluate = Evaluate(engine.get_function_address("evaluate"))
        values = (ctypes.c_double * 4)(0, 1, 2, 3)
        print(evaluate(values, len(values)), list(values))
