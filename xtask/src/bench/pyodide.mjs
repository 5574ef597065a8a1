// Run as `node pyodide.mjs REPEAT`. Each first call is measured in a process of its own, so that nothing is compiled yet.
import { execFileSync } from "node:child_process";
import { startPyodide } from "../../../tests/pyodide/support.js";

const FIRST_CALL = `
import time
start = time.perf_counter()
import ctypes
import llathe.binding as llvm
from llvmlite import ir

def add(name):
    module, number = ir.Module(), ir.IntType(32)
    function = ir.Function(module, ir.FunctionType(number, [number]), name)
    build = ir.IRBuilder(function.append_basic_block())
    build.ret(build.mul(function.args[0], function.args[0]))
    parsed = llvm.parse_assembly(str(module))
    builder.getModulePassManager().run(parsed, builder)
    engine.add_module(parsed)
    assert ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int)(engine.get_function_address(name))(7) == 49

machine = llvm.Target.from_default_triple().create_target_machine()
builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=2))
engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
add("square")
time.perf_counter() - start`;

const MORE_MODULES = `
for thousand in range(10):
    start = time.perf_counter()
    for index in range(1000):
        add(f"square{thousand}_{index}")
    print(f"Each of the modules up to {thousand + 1},000: {time.perf_counter() - start:.1f} ms")`;

if (process.argv[2] === "once") {
  console.log((await startPyodide()).runPython(FIRST_CALL));
} else {
  const once = () => Number(execFileSync(process.execPath, [process.argv[1], "once"], { encoding: "utf8" }));
  const seconds = Math.min(...Array.from({ length: Number(process.argv[2]) }, once));
  console.log(`From the imports to the result of a function built with llvmlite.ir: ${Math.round(seconds * 1e3)} ms`);
  (await startPyodide()).runPython(FIRST_CALL + MORE_MODULES);
}
