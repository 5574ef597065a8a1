"""How the engine resolves names."""

import ctypes
import tempfile
from ctypes import CFUNCTYPE, c_double, c_int, c_int64, c_void_p

import llathe
import llathe.binding as llvm
from engines import EngineTest, address_of, caller, constant


def parity(name, other, at_zero):
    return f"""
        declare i32 @{other}(i32)
        define i32 @{name}(i32 %n) {{
          %zero = icmp eq i32 %n, 0
          br i1 %zero, label %done, label %more
        done:
          ret i32 {at_zero}
        more:
          %less = sub i32 %n, 1
          %r = call i32 @{other}(i32 %less)
          ret i32 %r
        }}"""


def counter(name, linkage):
    return f"""
        @count = {linkage} global i32 0
        define i32 @{name}() {{
          %old = load i32, ptr @count
          %new = add i32 %old, 1
          store i32 %new, ptr @count
          ret i32 %new
        }}"""


class AmongModules(EngineTest):
    def test_a_call_reaches_a_module_that_comes_later(self):
        self.add(caller("first", "second"), constant("second", 7))
        self.assertEqual(self.call("first"), 7)

    def test_modules_may_call_each_other(self):
        self.add(parity("even", "odd", 1), parity("odd", "even", 0))
        self.assertEqual([self.call("even", 1001), self.call("odd", 1001)], [0, 1])

    def test_a_long_chain_is_linked_at_once(self):
        self.add(*(caller(f"f{index}", f"f{index + 1}") for index in range(300)), constant("f300", 9))
        self.assertEqual(self.call("f0"), 9)

    def test_data_holds_addresses_of_other_modules(self):
        self.add(
            "@b = external global [2 x i32]\n @a = global ptr getelementptr (i8, ptr @b, i32 4)",
            "@a = external global ptr\n @b = global [2 x i32] [i32 1, i32 2], align 4096\n @back = global ptr @a",
        )
        a, b = (self.engine.get_global_value_address(name) for name in "ab")
        self.assertEqual([self.variable("a").value, self.variable("back").value, b % 4096], [b + 4, a, 0])

    def test_a_function_has_one_address(self):
        self.add(
            constant("f", 1) + "@here = global ptr @f\n @other_name = alias i32 (), ptr @f",
            "declare i32 @f()\n @there = global ptr @f\n define ptr @in_code() { ret ptr @f }",
        )
        seen = {self.variable("here").value, self.variable("there").value, self.call("in_code")}
        self.assertEqual(seen, {self.engine.get_function_address("f")})
        self.assertEqual(seen, {self.engine.get_function_address("other_name")})

    def test_a_pointer_to_a_private_function_is_called_elsewhere(self):
        self.add(
            constant("secret", 5, "private") + "@hook = global ptr @secret",
            "@hook = external global ptr\n define i32 @f() { %p = load ptr, ptr @hook\n %r = call i32 %p()\n ret i32 %r }",
        )
        self.assertEqual([self.call("f"), self.engine.get_function_address("secret")], [5, 0])

    def test_late_modules_call_pointers_without_importing_the_table(self):
        self.add(constant("one", 1) + "define double @half(double %x) { %r = fmul double %x, 0.5\n ret double %r }")
        pointers = [self.engine.get_function_address(name) for name in ("one", "half")]
        for index in range(50):
            self.add(f"""
                {constant("shared", 2, "weak")}
                define internal i32 @own() {{ ret i32 {index} }}
                define double @f{index}(ptr %one, ptr %half) "target-cpu"="{"mvp" if index % 2 else "generic"}" {{
                  %a = call i32 %one()
                  %b = call i32 @shared()
                  %c = call i32 @own()
                  %ab = add i32 %a, %b
                  %sum = add i32 %ab, %c
                  %x = sitofp i32 %sum to double
                  %r = call double %half(double %x)
                  ret double %r
                }}""")
            self.assertEqual(self.function(f"f{index}", c_double, c_void_p, c_void_p)(*pointers), (index + 3) / 2)

    def test_common_and_weak_variables_are_shared(self):
        for count, linkage in enumerate(["common", "common", "weak", "linkonce_odr", "weak_odr"], 1):
            self.add(counter(f"step{count}", linkage))
            self.assertEqual([self.call(f"step{count}"), self.variable("count").value], [count, count])

    def test_a_common_variable_has_its_largest_size_or_is_refused(self):
        self.add("@v = common global i32 0\n @after = global i32 5", "@v = common global [9 x i32] zeroinitializer")
        ctypes.memset(self.engine.get_global_value_address("v"), 0, 36)
        self.assertEqual(self.variable("after").value, 5)
        self.add("@v = common global [10 x i32] zeroinitializer")
        self.assertRaisesRegex(RuntimeError, "@v needs 40 bytes.*36", self.engine.finalize_object)

    def test_a_strong_definition_replaces_a_weak_one(self):
        self.add(constant("f", 1, "weak") + "define i32 @g() { %r = call i32 @f()\n ret i32 %r }", constant("f", 2))
        self.assertEqual([self.call("g"), self.call("f")], [2, 2])

    def test_an_unused_linkonce_function_can_be_asked_for(self):
        self.add(constant("f", 4, "linkonce_odr"))
        self.assertEqual(self.call("f"), 4)

    def test_a_removed_module_frees_its_names_and_its_code_stays(self):
        old = self.add(caller("user", "f"), constant("f", 1))
        self.engine.finalize_object()
        self.engine.remove_module(old)
        self.assertEqual(self.engine.get_function_address("f"), 0)
        self.add(constant("f", 2))
        self.assertEqual([self.call("f"), self.call("user")], [2, 1])

    def test_main_is_an_ordinary_function(self):
        self.add(constant("main", 3), caller("f", "main"))
        self.assertEqual([self.call("main"), self.call("f")], [3, 3])

    def test_a_global_of_webassembly_is_shared(self):
        self.add(
            "@g = addrspace(1) global i32 6",
            "@g = external addrspace(1) global i32\n define i32 @f() { %r = load i32, ptr addrspace(1) @g\n ret i32 %r }",
        )
        self.assertEqual(self.call("f"), 6)


class Outside(EngineTest):
    def test_modules_come_before_mappings_and_those_before_added_symbols(self):
        callbacks = [CFUNCTYPE(c_int)(lambda value=value: value) for value in (1, 2)]
        llvm.add_symbol("ranked", address_of(callbacks[0]))
        module = self.add(caller("added", "ranked"))
        self.engine.finalize_object()
        self.engine.add_global_mapping(module.get_function("ranked"), address_of(callbacks[1]))
        self.add(caller("mapped", "ranked"))
        self.engine.finalize_object()
        self.add(caller("defined", "ranked"), constant("ranked", 3))
        self.assertEqual([self.call(name) for name in ("added", "mapped", "defined")], [1, 2, 3])

    def test_an_added_symbol_comes_before_that_of_the_interpreter(self):
        text = "@PyExc_TabError = external global i8\n define ptr @{}() {{ ret ptr @PyExc_TabError }}"
        self.add(text.format("variable"))
        self.assertIs(ctypes.py_object.from_address(self.call("variable")).value, TabError)
        self.assertEqual(llvm.address_of_symbol("PyExc_TabError"), self.call("variable"))
        llvm.add_symbol("PyExc_TabError", id(TabError))
        self.add(text.format("itself"))
        self.assertEqual([self.call("itself"), llvm.address_of_symbol("PyExc_TabError")], [id(TabError)] * 2)

    def test_the_interpreter_is_called_and_its_functions_keep_their_addresses(self):
        self.add("""
            declare ptr @PyLong_FromLong(i32)
            declare double @emscripten_get_now()
            @pointer = global ptr @PyLong_FromLong
            define ptr @box(i32 %x) { %r = call ptr @PyLong_FromLong(i32 %x)\n ret ptr %r }
            define double @in_javascript() { %r = call double @emscripten_get_now()\n ret double %r }""")
        box = ctypes.PYFUNCTYPE(ctypes.py_object, c_int)(self.engine.get_function_address("box"))
        self.assertEqual(box(123456), 123456)
        self.assertEqual(self.variable("pointer").value, llvm.address_of_symbol("PyLong_FromLong"))
        self.assertGreater(self.function("in_javascript", c_double)(), 0)

    def test_a_loaded_library_is_called(self):
        with tempfile.NamedTemporaryFile(suffix=".so") as file:
            file.write(llathe.compile(constant("of_a_library", 8), output="side-module").wasm)
            file.flush()
            llvm.load_library_permanently(file.name)
        self.add(caller("f", "of_a_library"))
        self.assertEqual([self.call("f"), CFUNCTYPE(c_int)(llvm.address_of_symbol("of_a_library"))()], [8, 8])

    def test_a_weak_reference_to_nothing_is_null(self):
        self.add("""
            declare extern_weak void @absent()
            @nothing = extern_weak global i32
            @both = global [2 x ptr] [ptr @absent, ptr @nothing]
            define void @f() { call void @absent()\n ret void }""")
        self.assertEqual(ctypes.string_at(self.engine.get_global_value_address("both"), 8), bytes(8))

    def test_unresolved_symbols_are_named_and_can_be_supplied(self):
        self.add(caller("f", "toString") + "@late = external global i32\n @p = global ptr @late")
        self.assertRaisesRegex(RuntimeError, "@toString, @late are|@late, @toString are", self.engine.finalize_object)
        self.add(constant("unrelated", 1))
        self.engine.finalize_object()
        self.assertRaisesRegex(RuntimeError, "@toString", self.engine.get_function_address, "f")
        self.add(constant("toString", 2) + "@late = global i32 0")
        self.assertEqual(self.call("f"), 2)

    def test_asking_for_an_address_links_only_what_that_needs(self):
        self.add(constant("loaded", 1))
        self.engine.finalize_object()
        waiting = self.add("@cell = external global i32\n define ptr @f() { ret ptr @cell }")
        self.add(constant("other", 2))
        self.assertEqual([self.call("loaded"), self.call("other")], [1, 2])
        self.engine.add_global_mapping(waiting.get_global_variable("cell"), 1234)
        self.assertEqual([self.call("f"), self.engine.get_global_value_address("cell")], [1234, 1234])


class Signatures(EngineTest):
    TARGETS = """
        @noted = global i32 0
        define i32 @twice(i32 %x) { store i32 %x, ptr @noted\n %r = shl i32 %x, 1\n ret i32 %r }
        define void @note(i32 %x) { store i32 %x, ptr @noted\n ret void }
        define i64 @wide() { ret i64 u0x500000006 }"""

    def calling(self, result, callee, *arguments):
        """A function that makes one call, of a callee that is declared to fit it."""
        name = f"caller{len(self.engine._modules)}"
        types = ", ".join(argument.split()[0] for argument in arguments)
        call = f"call {result} @{callee}({', '.join(arguments)})"
        body = f"{call}\n ret void" if result == "void" else f"%r = {call}\n ret {result} %r"
        self.add(f"declare {result} @{callee}({types})\n define {result} @{name}() {{ {body} }}")
        return self.function(
            name, {"void": None, "i32": c_int, "i64": c_int64, "double": c_double, "ptr": c_void_p}[result]
        )

    def test_a_call_that_works_natively_is_adapted(self):
        self.add(self.TARGETS)
        self.calling("void", "twice", "i32 3")()
        self.assertEqual(self.variable("noted").value, 3)
        self.assertEqual([self.calling("double", "note", "i32 4")(), self.variable("noted").value], [0, 4])
        self.assertEqual(self.calling("i32", "twice", "i64 u0x100000005", "double 1.0")(), 10)
        self.assertEqual(self.calling("i32", "wide")(), 6)

    def test_so_is_one_of_the_interpreter(self):
        self.assertEqual(self.calling("i32", "toupper", "i64 97", "i32 0")(), 65)
        self.assertEqual(self.calling("i32", "llabs", "i64 -4294967298")(), 2)
        self.calling("void", "lround", "double 1.0")()

    def test_one_that_would_read_garbage_is_refused(self):
        self.add(self.TARGETS)
        for call, message in [
            (("i32", "twice"), r"@twice is called as \(\) -> i32, but it is \(i32\) -> i32"),
            (("i32", "twice", "double 1.0"), "@twice"),
            (("i64", "twice", "i32 1"), "@twice"),
            (("i32", "noted"), "@noted .* is a variable"),
            (("i32", "cbrt", "double 8.0"), r"@cbrt .* it is \(f64\) -> f64"),
            (("double", "erfc", "i32 8"), "@erfc .* other types"),
            (("double", "hypot", "double 1.0"), "@hypot .* 2 arguments"),
            (("i32", "environ"), "@environ is called, but there is no function"),
        ]:
            with self.subTest(call):
                self.assertRaisesRegex(RuntimeError, message, self.calling, *call)
