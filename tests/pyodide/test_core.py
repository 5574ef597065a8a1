"""The calls that reach `llathe.wasm`, and what is left after one has broken off."""

import gc
import json
import unittest

import llathe
import llathe.binding as llvm
import pyodide_js
from engines import caller, constant, machine
from llathe import _core
from pyodide.code import run_js

# Has the next string that WebAssembly hands to JavaScript end in a trap, which is how a panic looks from outside.
break_next_call = run_js("""() => {
    const { decode } = TextDecoder.prototype;
    TextDecoder.prototype.decode = () => {
        TextDecoder.prototype.decode = decode;
        throw new WebAssembly.RuntimeError("memory access out of bounds");
    };
}""")


def run_pass(module, action):
    class Script(llvm.ModulePass):
        def run_on_module(self, module, context):
            action(module)

    builder = llvm.create_pass_builder(machine(), llvm.create_pipeline_tuning_options())
    manager = llvm.create_new_module_pass_manager()
    manager.add_pass(Script())
    manager.run(module, builder)


class Recovery(unittest.TestCase):
    def assert_fails(self, kind, function, *arguments):
        with self.assertRaises(llathe.LlatheError) as caught:
            function(*arguments)
        self.assertEqual(caught.exception.kind, kind)

    def test_a_trap_loses_the_open_modules_and_the_next_call_works(self):
        module = llvm.parse_assembly(constant("f", 1))
        break_next_call()
        self.assert_fails("internal", llathe.optimize, constant("g", 2))
        self.assert_fails("stale", str, module)
        module.close()
        self.assertIn("ret i32 2", llathe.optimize(constant("g", 2)).ir)

    def test_so_does_one_inside_a_pass(self):
        def action(module):
            break_next_call()
            str(module)

        with self.assertRaisesRegex(llathe.LlatheError, "bug in llathe"):
            run_pass(llvm.parse_assembly(constant("f", 1)), action)
        self.assertIn("@g", str(llvm.parse_assembly(constant("g", 2))))

    def test_a_module_may_be_collected_inside_a_pass(self):
        others = [llvm.parse_assembly("")]
        number = others[0]._state.id
        run_pass(llvm.parse_assembly(""), lambda _: (others.clear(), gc.collect()))
        self.assertEqual(json.loads(_core.operate(number, '"print"'))["failure"]["kind"], "stale")


class Proxies(unittest.TestCase):
    def test_none_is_left(self):
        def work():
            module = llvm.parse_assembly(caller("f", "getpid"))
            run_pass(module, str)
            with llvm.create_mcjit_compiler(module, machine()) as engine:
                engine.get_function_address("f")
                engine.add_module(llvm.parse_assembly(caller("g", "undefined_function")))
                self.assertRaises(RuntimeError, engine.finalize_object)
            self.assertRaises(llathe.LlatheError, llathe.verify, "nonsense")

        internals = pyodide_js._module
        work()
        gc.collect()
        references = internals._hiwire_num_refs()
        internals.enable_pyproxy_allocation_tracing()
        self.addCleanup(internals.disable_pyproxy_allocation_tracing)
        for _ in range(20):
            work()
        gc.collect()
        self.assertEqual(internals.pyproxy_alloc_map.size, 0)
        self.assertLess(internals._hiwire_num_refs(), references + 20)
