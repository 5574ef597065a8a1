"""What the tests of the execution engine share."""

import ctypes
import unittest

import llathe.binding as llvm


def machine():
    return llvm.Target.from_default_triple().create_target_machine()


def constant(name, value, linkage=""):
    return f"define {linkage} i32 @{name}() {{ ret i32 {value} }}\n"


def caller(name, callee):
    return f"declare i32 @{callee}()\ndefine i32 @{name}() {{ %r = call i32 @{callee}()\n ret i32 %r }}\n"


def address_of(callback):
    return ctypes.cast(callback, ctypes.c_void_p).value


class EngineTest(unittest.TestCase):
    def setUp(self):
        self.engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine())
        self.addCleanup(self.engine.close)

    def add(self, *texts):
        """Adds a module for each text, and gives the last."""
        for text in texts:
            module = llvm.parse_assembly(text)
            self.engine.add_module(module)
        return module

    def function(self, name, result=ctypes.c_int, *parameters):
        address = self.engine.get_function_address(name)
        self.assertNotEqual(address, 0, name)
        return ctypes.CFUNCTYPE(result, *parameters)(address)

    def call(self, name, *numbers):
        return self.function(name, ctypes.c_int, *[ctypes.c_int] * len(numbers))(*numbers)

    def variable(self, name):
        address = self.engine.get_global_value_address(name)
        self.assertNotEqual(address, 0, name)
        return ctypes.c_int.from_address(address)

    def assert_fails(self, message, function, *arguments):
        """`ctypes` expects no exception from a `CFUNCTYPE`, so Python wraps it."""
        with self.assertRaises(SystemError) as caught:
            function(*arguments)
        self.assertIsInstance(caught.exception.__cause__, RuntimeError)
        self.assertRegex(str(caught.exception.__cause__), message)
