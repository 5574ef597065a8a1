import copy
import ctypes
import gc
import pickle
import unittest

import llathe
import llathe.binding as llvm
from support import DOUBLE_ALL, TWICE, builder, instructions, machine, names, run

CALLER = "declare i32 @twice(i32)\ndefine i32 @f(i32 %x) { %y = call i32 @twice(i32 %x)  ret i32 %y }"


class Lifetimes(unittest.TestCase):
    def test_a_value_keeps_its_module_alive(self):
        function = llvm.parse_assembly(TWICE).get_function("twice")
        gc.collect()
        self.assertEqual(len(instructions(function)), 5)

    def test_the_values_of_a_closed_module_raise_but_its_types_stay(self):
        with llvm.parse_assembly(TWICE) as module:
            function = module.get_function("twice")
            first, ty = instructions(function)[0], function.global_value_type
        for use in (lambda: str(module), lambda: function.name, lambda: first.opcode, module.clone, module.verify):
            self.assertRaises(ctypes.ArgumentError, use)
        self.assertEqual(str(ty), "i32 (i32)")

    def test_after_a_pipeline_only_the_globals_that_are_left_can_be_used(self):
        module = llvm.parse_assembly(TWICE + "define internal void @dead() { ret void }")
        twice, dead = module.functions
        old = instructions(twice)[0]
        run(module, "sroa,globaldce")
        self.assertEqual((twice.exists, dead.exists, old.exists), (True, False, False))
        self.assertRaises(llvm.StaleError, str, dead)
        self.assertRaises(llvm.StaleError, str, old)

    def test_an_invalid_module_prints_but_nothing_relies_on_it(self):
        module = llvm.parse_assembly("define void @f() {\n  %x = add i32 1, %x\n  ret void\n}")
        self.assertIn("%x = add i32 1, %x", str(module))
        uses = module.verify, module.as_bitcode, lambda: run(module, "gvn"), lambda: machine().emit_object(module)
        for use in (*uses, lambda: llvm.parse_assembly(TWICE).link_in(module, preserve=True)):
            self.assertRaisesRegex(RuntimeError, "@f.*\n +%x = add i32 1, %x", use)


class Copies(unittest.TestCase):
    def test_a_clone_is_independent(self):
        module = llvm.parse_assembly(TWICE)
        before, twin = str(module), module.clone()
        self.assertEqual(str(twin), before)
        run(twin, "sroa")
        twin.get_function("twice").name = "other"
        self.assertEqual(str(module), before)
        self.assertNotIn("alloca", str(twin))

    def test_a_module_is_not_pickled_or_deep_copied(self):
        module = llvm.parse_assembly(TWICE)
        for duplicate in copy.deepcopy, pickle.dumps:
            for it in module, module.get_function("twice"):
                self.assertRaisesRegex(ValueError, "use `clone`", duplicate, it)

    def test_bitcode_gives_the_same_module(self):
        module = llvm.parse_assembly(DOUBLE_ALL)
        twin = llvm.parse_bitcode(module.as_bitcode())
        self.assertEqual(str(twin.get_function("double_all")), str(module.get_function("double_all")))
        self.assertRaisesRegex(RuntimeError, "bitcode parsing error", llvm.parse_bitcode, TWICE.encode())
        self.assertRaisesRegex(RuntimeError, "bitcode parsing error", llvm.parse_bitcode, module.as_bitcode()[:-40])

    def test_a_name_stays_in_its_comment(self):
        module = llvm.parse_assembly("")
        module.name = "a\n@injected = global i8 0"
        self.assertEqual(names(llvm.parse_assembly(str(module)).global_variables), [])


class Linking(unittest.TestCase):
    def test_globals_stay_usable_and_the_other_module_is_closed(self):
        module = llvm.parse_assembly("define internal void @dead() { ret void }\n" + CALLER)
        run(module, "globaldce")
        (twice, caller), other = module.functions, llvm.parse_assembly(TWICE)
        module.link_in(other)
        self.assertEqual((twice.name, twice.is_declaration, caller.name, other.closed), ("twice", False, "f", True))

    def test_what_may_be_discarded_comes_only_when_it_is_needed(self):
        library = llvm.parse_assembly("""
            declare void @unused()
            declare i32 @llvm.abs.i32(i32, i1)
            @table = internal global i32 1
            define linkonce_odr i32 @twice(i32 %x) { %y = call i32 @inner()  ret i32 %y }
            define internal i32 @inner() {
              %x = load i32, ptr @table
              %y = call i32 @llvm.abs.i32(i32 %x, i1 false)
              ret i32 %y
            }
            define linkonce_odr void @unwanted() { call void @unused()  ret void }
            define weak void @kept() { ret void }""")
        module = llvm.parse_assembly(CALLER)
        module.link_in(library, preserve=True)
        module.verify()
        self.assertEqual(sorted(names(module.functions)), ["f", "inner", "kept", "llvm.abs.i32", "twice"])
        self.assertEqual((names(module.global_variables), len(list(library.functions))), (["table"], 6))

    def test_a_failure_changes_nothing(self):
        module = llvm.parse_assembly(TWICE + '!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"a", i32 1}')
        before = str(module)
        for text, message in (
            (TWICE, "symbol multiply defined"),
            (before.replace("twice", "g").replace("1}", "2}"), "`a`"),
        ):
            self.assertRaisesRegex(RuntimeError, message, module.link_in, llvm.parse_assembly(text))
            self.assertEqual(str(module), before)
        self.assertRaises(ValueError, module.link_in, module)

    def test_two_structs_of_one_name_get_a_name_each(self):
        module = llvm.parse_assembly("%s = type { i8 }\n@a = global %s undef")
        module.link_in(llvm.parse_assembly("%s = type { i64 }\n@b = global %s undef"))
        types = [str(it.global_value_type) for it in module.global_variables]
        self.assertEqual(types, ["%s = type { i8 }", "%s.1 = type { i64 }"])


class Targets(unittest.TestCase):
    SIZE = """
        target triple = "unknown-unknown-unknown"
        target datalayout = ""
        define i32 @size() {
          %end = getelementptr { ptr, i8 }, ptr null, i32 1
          %size = ptrtoint ptr %end to i32
          ret i32 %size
        }"""

    def test_a_module_that_names_no_target_has_the_sizes_of_the_machine(self):
        for triple, size in ("wasm32-unknown-emscripten", 8), ("x86_64-unknown-linux-gnu", 16):
            module, pb = llvm.parse_assembly(self.SIZE), builder(tm=machine(triple))
            pb.getModulePassManager().run(module, pb)
            self.assertIn(f"ret i32 {size}", str(module))
            module.link_in(llvm.parse_assembly(self.SIZE.replace("@size", "@other")))
            self.assertEqual(module.triple, triple)

    def test_target_data_measures_the_types_of_any_module(self):
        module = llvm.parse_assembly("%in = type { i8, ptr }\n%out = type { i8, [2 x %in] }\n%none = type opaque")
        data, out = machine().target_data, module.get_struct_type("out")
        self.assertEqual(
            (data.get_abi_size(out), data.get_abi_alignment(out), data.get_element_offset(out, 1)), (20, 4, 4)
        )
        self.assertEqual(llvm.create_target_data("e").get_abi_size(out), 40)
        self.assertRaisesRegex(ValueError, "no size", data.get_abi_size, module.get_struct_type("none"))
        self.assertRaisesRegex(RuntimeError, "nonsense", llvm.create_target_data, "e-nonsense")

    def test_a_machine_for_wasm_emits_what_compile_does(self):
        module = llvm.parse_assembly('target triple = "wasm32-unknown-emscripten"' + TWICE)
        before = str(module)
        self.assertEqual(machine().emit_object(module), llathe.compile(before, passes="", output="object").wasm)
        self.assertRegex(machine().emit_assembly(module), r"(?s)@twice.*i32\.mul")
        self.assertEqual(str(module), before)

    def test_other_machines_emit_nothing(self):
        with self.assertRaisesRegex(RuntimeError, "only WebAssembly.*x86_64"):
            machine("x86_64-unknown-linux-gnu").emit_object(llvm.parse_assembly(TWICE))
        self.assertRaisesRegex(RuntimeError, "No available targets", llvm.Target.from_triple, "abacus")


class Values(unittest.TestCase):
    def test_numbers_are_read_at_their_own_width(self):
        module = llvm.parse_assembly("")
        for text, unsigned, signed in ("i8 -1", 255, -1), ("i1 true", 1, -1), ("i100 -2", 2**100 - 2, -2):
            number = module.constant(text)
            self.assertEqual((number.get_constant_value(), number.get_constant_value(True)), (unsigned, signed))
        third = module.constant("fp128 0xL55555555555555553FFD555555555555")
        self.assertRaises(ValueError, third.get_constant_value)
        self.assertEqual(third.get_constant_value(round_fp=True), 1 / 3)

    def test_properties_of_a_function_can_be_set(self):
        function = llvm.parse_assembly(TWICE).get_function("twice")
        function.linkage, function.visibility = "weak_any", llvm.Visibility.hidden
        for attribute in "noinline", "readonly":
            function.add_function_attribute(attribute)
        function.module.verify()
        self.assertIn("define weak hidden i32 @twice", str(function))
        self.assertEqual(list(function.attributes), [b"noinline memory(read)"])
        self.assertRaises(ValueError, function.add_function_attribute, "align")

    def test_an_intrinsic_that_a_pass_calls_is_among_the_functions(self):
        module = llvm.parse_assembly("""
            define i32 @f(i32 %x, i32 %y) {
              %less = icmp slt i32 %x, %y
              %least = select i1 %less, i32 %x, i32 %y
              ret i32 %least
            }""")
        run(module, "instcombine")
        self.assertEqual(instructions(module.get_function("f"))[0].callee, module.get_function("llvm.smin.i32"))

    def test_the_graph_of_a_function_has_its_edges_and_keeps_values_usable(self):
        function = llvm.parse_assembly(DOUBLE_ALL).get_function("double_all")
        first = instructions(function)[0]
        self.assertEqual(llvm.get_function_cfg(function).count("->"), 3)
        self.assertEqual(["fadd" in llvm.get_function_cfg(function, it) for it in (True, False)], [True, False])
        self.assertTrue(first.exists)
