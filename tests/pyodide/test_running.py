"""What generated code can do, and what happens when it goes wrong."""

import ctypes
import math
from ctypes import CFUNCTYPE, c_char_p, c_double, c_int, c_int64
from pathlib import Path

from engines import EngineTest, constant

PROGRAMS = Path(__file__).parent.parent / "programs"


def noting(list_name, *entries):
    """A module whose constructors or destructors, each a priority and a digit, append that digit to `@digits`."""
    rows = ", ".join(f"{{i32, ptr, ptr}} {{i32 {priority}, ptr @f{digit}, ptr null}}" for priority, digit in entries)
    text = f"@digits = common global i32 0\n @llvm.{list_name} = appending global [{len(entries)} x {{i32, ptr, ptr}}] [{rows}]"
    for _, digit in entries:
        text += f"""
            define internal void @f{digit}() {{
              %old = load i32, ptr @digits
              %shifted = mul i32 %old, 10
              %new = add i32 %shifted, {digit}
              store i32 %new, ptr @digits
              ret void
            }}"""
    return text


class Libraries(EngineTest):
    def test_routines_of_libm_and_compiler_rt(self):
        self.add("""
            define double @mathematics(double %x) {
              %sine = call double @llvm.sin.f64(double %x)
              %rest = frem double %sine, 0.25
              %long = fpext double %rest to fp128
              %twice = fadd fp128 %long, %long
              %r = fptrunc fp128 %twice to double
              ret double %r
            }
            define i64 @scaled(i64 %a, i64 %b) {
              %x = zext i64 %a to i128
              %y = zext i64 %b to i128
              %square = mul i128 %x, %x
              %quotient = udiv i128 %square, %y
              %r = trunc i128 %quotient to i64
              ret i64 %r
            }""")
        self.assertEqual(self.function("mathematics", c_double, c_double)(1), 2 * math.fmod(math.sin(1), 0.25))
        self.assertEqual(self.function("scaled", c_int64, c_int64, c_int64)(3**38, 3**37), 3**39)

    def test_exceptions_and_jumps(self):
        self.add(*((PROGRAMS / f"{name}.ll").read_text() for name in ("exceptions", "jumps", "jump_through_try")))
        self.add("define void @from_host(i32 %x) { ret void }")
        noted = self.function("noted", c_char_p)
        outcomes = " ".join(f"{self.call('scenario', which)}:{noted().decode()}" for which in range(9))
        self.assertEqual(outcomes, "0:fb.ac 7:fbac -2:fba2c~ 7:fbac 0:fb.ac -7:ffio -7:ffh~ 369140: 6000:")
        calls = [("returned", -5), ("repeated", 2000), ("nested", 0, 5, 3), ("either", 2)]
        self.assertEqual([self.call(*call) for call in calls], [105, 2000, 23, 31])

    def test_thread_local_and_position_independent_code(self):
        self.add(
            constant("one", 1) + "@far = global i32 20",
            """
            @far = external global i32
            @near = internal global i32 300
            @mine = thread_local global i32 4000
            declare i32 @one()
            define i32 @sum() "target-features"="+atomics,+bulk-memory" {
              %slot = alloca ptr
              store volatile ptr @one, ptr %slot
              %callee = load volatile ptr, ptr %slot
              %a = call i32 %callee()
              %b = load i32, ptr @far
              %c = load volatile i32, ptr @near
              %d = load i32, ptr @mine
              %ab = add i32 %a, %b
              %cd = add i32 %c, %d
              %r = add i32 %ab, %cd
              ret i32 %r
            }
            !llvm.module.flags = !{!0}
            !0 = !{i32 8, !"PIC Level", i32 2}""",
        )
        self.assertEqual(self.call("sum"), 4321)


class Constructors(EngineTest):
    def test_they_run_when_asked_by_priority_and_once(self):
        self.add(noting("global_ctors", (30, 3), (10, 1)), noting("global_ctors", (20, 2)))
        self.add(noting("global_dtors", (10, 5), (20, 4)))
        self.engine.finalize_object()
        digits = self.variable("digits")
        self.assertEqual(digits.value, 0)
        for run, expected in (self.engine.run_static_constructors, 123), (self.engine.run_static_destructors, 12345):
            run()
            run()
            self.assertEqual(digits.value, expected)

    def test_destructors_run_without_constructors(self):
        self.add(noting("global_ctors", (1, 1)), noting("global_dtors", (1, 2)))
        self.engine.run_static_destructors()
        self.assertEqual(self.variable("digits").value, 2)

    def test_a_trap_in_one_is_an_error(self):
        self.add(noting("global_ctors", (1, 1)).replace("ret void", "unreachable"))
        self.assertRaisesRegex(RuntimeError, "constructor @f1 failed", self.engine.run_static_constructors)


class Traps(EngineTest):
    def test_a_trap_is_an_exception_and_the_stack_is_restored(self):
        self.add("""
            define i64 @divide(i64 %x) {
              %frame = alloca [1000000 x i8]
              call void @use(ptr %frame)
              %r = udiv i64 12, %x
              ret i64 %r
            }
            define void @use(ptr %p) { store volatile i8 0, ptr %p\n ret void }""")
        divide = self.function("divide", c_int64, c_int64)
        for _ in range(20):
            self.assert_fails("@divide failed: divide by zero", divide, 0)
        self.assertEqual(divide(4), 3)
        with_gil = ctypes.PYFUNCTYPE(c_int64, c_int64)(self.engine.get_function_address("divide"))
        self.assertRaisesRegex(RuntimeError, "divide by zero", with_gil, 0)

    def test_so_is_endless_recursion(self):
        self.add("define i32 @f() { %r = call i32 @f()\n %s = add i32 %r, 1\n ret i32 %s }")
        self.assert_fails("stack", self.function("f"))

    def test_so_is_a_call_after_the_engine_has_gone(self):
        self.add(constant("f", 1))
        function = CFUNCTYPE(c_int)(self.engine.get_function_address("f"))
        self.engine.close()
        self.assert_fails("has been closed", function)
