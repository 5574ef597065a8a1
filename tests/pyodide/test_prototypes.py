"""Calls through a prototype of `ctypes` that does not fit the function."""

from ctypes import c_double, c_int, c_int64, c_long

from engines import EngineTest


class Prototypes(EngineTest):
    def setUp(self):
        super().setUp()
        self.add(*(f"define {it} @{it}({it} %x) {{ ret {it} %x }}" for it in ("i32", "i64", "double")))

    def test_arguments_that_do_not_fit_are_refused(self):
        self.assert_fails(r"@i64 is \(i64\) -> i64.*c_int64.*argument 1", self.function("i64", c_long, c_long), 3)
        self.assert_fails("too few", self.function("i64", c_long))
        self.assert_fails("an integer", self.function("double", c_int64, c_int64), 3)
        self.assert_fails("floating-point", self.function("i32", c_int, c_double), 1.5)

    def test_the_upper_half_of_an_argument_is_dropped(self):
        self.assertEqual(self.function("i32", c_int, c_int64)(2**60 - 3), -3)

    def test_results_are_converted(self):
        self.add("define void @nothing() { ret void }")
        self.assertEqual(self.function("i64", c_long, c_int64)(-7), -7)
        self.assertEqual(self.function("i32", c_int64, c_int)(-7), -7)
        self.assertEqual(self.function("nothing", c_int64)(), 0)

    def test_results_that_do_not_fit_are_refused(self):
        for number in 2**32, 2**60 + 1:
            self.assert_fails(f"cannot take the result {number}", self.function("i64", c_long, c_int64), number)
        for result in c_int, c_int64:
            self.assert_fails("cannot take the result 1.5", self.function("double", result, c_double), 1.5)
        self.assert_fails("cannot take", self.function("i64", c_long, *[c_int64] * 30), *[2**40] * 30)
        self.assertIsNone(self.function("i64", None, c_int64)(2**60))

    def test_results_of_the_right_type_are_exact(self):
        for number in 2**53 + 1, -(2**63), -1:
            self.assertEqual(self.function("i64", c_int64, c_int64)(number), number)
        for text in "-0.0", "0.1", "1e+300", "nan", "3.0":
            self.assertEqual(str(self.function("double", c_double, c_double)(float(text))), text)
