"""What works under native Numba and cannot here has to raise, and the wheels have to say what they are."""

import ctypes
import importlib.metadata
import unittest

import llathe.binding
import llvmlite.binding.targets
import numba
import numpy as np
from numba import njit, prange, typed, types, vectorize
from numba.core.errors import TypingError, UnsupportedParforsError


def total(n):
    result = 0
    for i in prange(n):
        result += i
    return result


class Refusals(unittest.TestCase):
    def test_threads(self):
        self.assertEqual(njit(total)(5), 10)
        for attempt in (
            lambda: njit(parallel=True)(total)(5),
            lambda: vectorize(["int64(int64)"], target="parallel")(lambda n: n),
            numba.get_num_threads,
        ):
            self.assertRaisesRegex(UnsupportedParforsError, "Pyodide has no threads", attempt)

    def test_linear_algebra(self):
        for function in (lambda a: a @ a, lambda a: np.dot(a, a), lambda a: np.linalg.inv(a)):
            self.assertRaisesRegex((ImportError, TypingError), "need SciPy's BLAS", njit(function), np.eye(2))

    def test_library_functions_with_the_wrong_type(self):
        apply = njit(lambda function, x: function(x))
        free, sine = ctypes.pythonapi["PyMem_RawFree"], ctypes.pythonapi["sin"]
        # Both are declared to return an `int`.
        free.argtypes, sine.argtypes = [ctypes.c_void_p], [ctypes.c_double]
        self.assertEqual(apply(free, 0), 0)
        self.assertRaisesRegex(llathe.LlatheError, "ctypes.sin", apply, sine, 1.0)
        sine.restype = ctypes.c_double
        self.assertAlmostEqual(apply(sine, 1.0), np.sin(1.0))

    def test_sizes_that_would_wrap(self):
        zeros = njit(lambda n: np.zeros(n, np.int8))
        for size in (2**31, 2**32 - 8, 2**32, 2**32 + 2):
            self.assertRaises(MemoryError, zeros, size)
        for count in (2**29, 2**32 + 2):
            self.assertRaises(MemoryError, njit(lambda n: len([0] * n)), count)
            self.assertRaisesRegex(RuntimeError, "allocate", typed.List.empty_list, types.int64, count)
            self.assertRaisesRegex(RuntimeError, "allocate", typed.Dict.empty, types.int64, types.int64, count)

    def test_shapes_that_numpy_cannot_hold(self):
        empty = njit(lambda n: np.empty((0, n)))
        self.assertEqual(empty(3).shape, (0, 3))
        self.assertRaisesRegex(OverflowError, "4294967299 is too long", empty, 2**32 + 3)


class Wheels(unittest.TestCase):
    def test_the_binding_is_llathe(self):
        self.assertIs(llvmlite.binding, llathe.binding)
        self.assertIs(llvmlite.binding.targets, llathe.binding.targets)

    def test_metadata(self):
        for module in (numba, llvmlite):
            distribution = importlib.metadata.distribution(module.__name__)
            self.assertEqual(module.__version__, distribution.version)
            self.assertRegex(distribution.version, r"\+llathe$")
            self.assertIn("llathe", distribution.requires)
            self.assertIn("Redistribution", distribution.read_text("licenses/LICENSE"))
        self.assertEqual(numba.version_info.full, (0, 68, 1))
