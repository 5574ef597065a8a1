"""Code that overflows the stack in memory traps before it writes."""

from ctypes import c_int

import llathe.binding as llvm
from engines import EngineTest

USE = "store volatile i32 %n, ptr %p\n %r = load volatile i32, ptr %p\n"


def function(body):
    return f"define i32 @f(i32 %n) {{ {body}\n ret i32 %r }}"


class Overflow(EngineTest):
    def compiled(self, body):
        """The function, at each level of the code generator."""
        for level in range(4):
            machine = llvm.Target.from_default_triple().create_target_machine(opt=level)
            with llvm.create_mcjit_compiler(llvm.parse_assembly(function(body)), machine) as self.engine:
                yield self.function("f", c_int, c_int)

    def test_a_dynamic_alloca(self):
        for f in self.compiled(f"%p = alloca i8, i32 %n\n {USE}"):
            for size in 11_000_000, 2**31 - 1, -(2**30), -64:
                self.assert_fails("@f failed: stack overflow", f, size)
            self.assertEqual(f(4_000_000), 4_000_000)

    def test_the_frame_of_a_function_that_calls_none(self):
        for frame in "[11000000 x i8]", "[11000000 x i8], align 64", "[2000000000 x i8]":
            # The size is also stored, so that the constant is kept in a local.
            for f in self.compiled(f"%p = alloca {frame}\n {USE}" + "store volatile i32 -11000000, ptr %p\n" * 4):
                self.assert_fails("stack overflow", f, 1)
        for f in self.compiled(f"%p = alloca [4000000 x i8]\n {USE}"):
            self.assertEqual(f(7), 7)

    def test_recursion(self):
        for f in self.compiled(f"%p = alloca [4000 x i8]\n call i32 @f(i32 %n)\n {USE}"):
            self.assert_fails("stack overflow", f, 1)

    def test_an_alloca_in_a_loop(self):
        for f in self.compiled(f"""
            entry: br label %loop
            loop:
              %i = phi i32 [1, %entry], [%next, %loop]
              %p = alloca i32
              {USE}
              %next = add i32 %i, 1
              %more = icmp ult i32 %i, %n
              br i1 %more, label %loop, label %end
            end:"""):
            self.assert_fails("stack overflow", f, 700_000)
            self.assertEqual(f(1000), 1000)
