"""Object files, and the object cache."""

import llathe
import llathe.binding as llvm
from engines import EngineTest, caller, constant, machine

USER = """
    @shared = common global i32 0
    @own = global ptr @user
    declare i32 @base()
    define i32 @user() {
      %a = call i32 @base()
      %b = load i32, ptr @shared
      %r = add i32 %a, %b
      ret i32 %r
    }"""


class Objects(EngineTest):
    def test_a_cached_object_does_not_depend_on_what_was_loaded_before(self):
        objects = {}
        self.engine.set_object_cache(objects.__setitem__)
        module = self.add(constant("base", 1), USER)
        self.assertEqual(self.call("user"), 1)
        cached = objects[module]

        self.setUp()
        self.add("@shared = common global i32 0\n @padding = global [99 x i32] zeroinitializer", constant("base", 2))
        self.variable("shared").value = 40
        self.engine.set_object_cache(lambda *_: self.fail("it was compiled"), lambda _: cached)
        self.add("")
        self.assertEqual(self.call("user"), 42)

    def test_both_kinds_of_file_are_linked_with_modules(self):
        for output in "object", "side-module":
            with self.subTest(output):
                self.setUp()
                self.engine.add_object_file(llvm.ObjectFileRef.from_data(llathe.compile(USER, output=output).wasm))
                self.add(constant("base", 3) + caller("outer", "user"))
                self.variable("shared").value = 10
                self.assertEqual(self.call("outer"), 13)
                self.assertEqual(self.variable("own").value, self.engine.get_function_address("user"))

    def test_what_a_machine_emits_is_loaded(self):
        data = machine().emit_object(llvm.parse_assembly(constant("f", 6)))
        self.engine.add_object_file(llvm.ObjectFileRef.from_data(data))
        self.assertEqual(self.call("f"), 6)

    def test_a_finished_module_is_refused(self):
        finished = llvm.ObjectFileRef.from_data(llathe.compile(constant("f", 1)).wasm)
        self.assertRaisesRegex(RuntimeError, "as an object or a side module", self.engine.add_object_file, finished)

    def test_a_damaged_object_from_the_cache_is_an_error(self):
        whole = llathe.compile(USER, output="object").wasm
        for data, message in (b"\x7fELF", "not WebAssembly"), (whole[:-3], "damaged"):
            self.engine.set_object_cache(None, lambda _, data=data: data)
            self.assertRaisesRegex(RuntimeError, message, lambda: (self.add(""), self.engine.finalize_object()))

    def test_a_module_that_cannot_be_compiled_does_not_hold_up_others(self):
        self.add('define void @bad() { call void asm "rdtsc", ""()\n ret void }', constant("good", 1))
        self.assertRaisesRegex(RuntimeError, "rdtsc", self.engine.finalize_object)
        self.assertEqual(self.call("good"), 1)
        self.assertRaisesRegex(RuntimeError, "rdtsc", self.engine.get_function_address, "bad")

    def test_closing_an_engine_frees_its_variables(self):
        large = llathe.compile("@large = global [16000000 x i8] zeroinitializer", output="side-module").wasm
        addresses = []
        for _ in range(8):
            self.setUp()
            self.engine.add_object_file(llvm.ObjectFileRef.from_data(large))
            addresses.append(self.engine.get_global_value_address("large"))
            self.engine.close()
        self.assertLess(max(addresses) - min(addresses), 3 * 16000000)
