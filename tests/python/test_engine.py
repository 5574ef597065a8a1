"""What an execution engine, symbols and object files do on any machine. `tests/pyodide` runs the code."""

import ctypes
import sys
import unittest

import llathe.binding as llvm
from support import TWICE, machine


class Engine(unittest.TestCase):
    def setUp(self):
        self.module, self.machine = llvm.parse_assembly(TWICE), machine()
        self.engine = llvm.create_mcjit_compiler(self.module, self.machine)

    def test_it_closes_the_modules_that_it_owns(self):
        function, removed = self.module.get_function("twice"), llvm.parse_assembly("")
        self.engine.add_module(removed)
        self.engine.remove_module(removed)
        self.assertRaises(KeyError, self.engine.remove_module, removed)
        self.engine.close()
        self.assertEqual([self.module.closed, removed.closed], [True, False])
        self.assertRaises(llvm.StaleError, str, function)
        self.assertRaises(llvm.StaleError, self.engine.finalize_object)

    def test_a_module_has_one_engine(self):
        self.assertRaises(KeyError, self.engine.add_module, self.module)
        self.assertRaisesRegex(ValueError, "another engine", llvm.create_mcjit_compiler, self.module, self.machine)

    def test_code_is_only_given_in_pyodide_and_there_after_the_user_has_closed_what_it_came_from(self):
        layout = str(self.machine.target_data)
        self.module.close()
        self.machine.close()
        self.assertEqual(str(self.engine.target_data), layout)
        if sys.platform == "emscripten":
            llvm.check_jit_execution()
            self.assertEqual(
                ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int)(self.engine.get_function_address("twice"))(4), 8
            )
        else:
            for ask in (
                llvm.check_jit_execution,
                self.engine.finalize_object,
                lambda: self.engine.get_function_address("f"),
            ):
                self.assertRaisesRegex(RuntimeError, "only inside Pyodide", ask)


class Symbols(unittest.TestCase):
    def test_those_of_the_process_and_added_ones(self):
        expected = ctypes.cast(ctypes.pythonapi.Py_IsInitialized, ctypes.c_void_p).value
        self.assertEqual(llvm.address_of_symbol("Py_IsInitialized"), expected)
        self.assertIsNone(llvm.address_of_symbol("added_by_a_test"))
        llvm.add_symbol("added_by_a_test", 1234)
        self.assertEqual(llvm.address_of_symbol("added_by_a_test"), 1234)

    def test_a_missing_library_is_an_error(self):
        self.assertRaisesRegex(RuntimeError, "absent.so", llvm.load_library_permanently, "absent.so")


class ObjectFiles(unittest.TestCase):
    def test_sections(self):
        data = machine().emit_object(llvm.parse_assembly(TWICE + '@word = constant [5 x i8] c"la\\00he"'))
        sections = {section.name(): section for section in llvm.ObjectFileRef.from_data(data).sections()}
        self.assertEqual([name for name, section in sections.items() if section.is_text()], [b"CODE"])
        self.assertIn(b"la\0he", sections[b"DATA"].data())
        self.assertIn(b"twice", sections[b"linking"].data())

        for other, message in (b"\x7fELF\2\1", "this is ELF"), (b"", "no object file"), (data[:-1], "damaged"):
            self.assertRaisesRegex(RuntimeError, message, llvm.ObjectFileRef.from_data, other)
