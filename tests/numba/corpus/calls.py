"""Ways into and out of compiled code. In Wasm, a call with the wrong type traps."""

import ctypes
import math
import random
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import numpy as np
from numba import carray, cfunc, guvectorize, njit, objmode, stencil, types, vectorize

from . import case, compiled, outcome

GRID = np.arange(12, dtype=np.int64).reshape(3, 4)


@case
def c_functions():
    square = cfunc("int64(int64)")(lambda n: n * n)

    @cfunc(types.float64(types.CPointer(types.float64), types.intc))
    def total(pointer, count):
        return carray(pointer, count).sum()

    data = (ctypes.c_double * 3)(1, 2, 4)
    apply = njit(lambda function, n: function(n) + 1)
    return square.ctypes(100_000), total.ctypes(data, 3), apply(square, 2**20), apply(square.ctypes, 2**20)


@case
def c_pointers():
    same = cfunc(types.voidptr(types.voidptr))(lambda pointer: pointer)
    function = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p)(same.address)
    return njit(lambda a: function(function(a.ctypes.data)) == a.ctypes.data)(np.zeros(1))


@case
def c_functions_without_results():
    @cfunc(types.void(types.CPointer(types.int64)))
    def double(pointer):
        pointer[0] *= 2

    seen, data = [], np.ones(1, np.int64)
    in_python = ctypes.CFUNCTYPE(None, ctypes.POINTER(ctypes.c_int64))(lambda pointer: seen.append(pointer[0]))
    apply = njit(lambda function, a: function(a.ctypes))
    first_class = njit(lambda function, n: function(n))
    return (
        apply(double.ctypes, data),
        apply(in_python, data),
        seen,
        first_class(cfunc("void(int64)")(lambda n: None), 1),
    )


@case
def ufuncs():
    typed = vectorize(["int64(int64, int64)", "float64(float64, float64)"], identity=0)(lambda a, b: a * b + 1)
    lazy = vectorize(lambda a, b: a * b)
    inside = njit(lambda a: typed(a, a[0]))
    return (
        typed(GRID[::-1, ::2], 2**33),
        typed.reduce(GRID, axis=1),
        lazy(100_000, 100_000),
        lazy(GRID, 0.5),
        inside(GRID),
    )


@case
def generalized_ufuncs():
    def product(a, b, scale, out):
        for i in range(a.shape[0]):
            out[i] = (a[i] * b).sum() * scale

    signature = ["void(int64[:, :], int64[:], int64, int64[:])"], "(m,n),(n),()->(m)"
    stack = np.stack([GRID, -GRID])[:, ::-1]
    return [guvectorize(*signature, forceobj=forced)(product)(stack, GRID[1], 2**33) for forced in (False, True)]


@case
def stencils():
    return stencil(lambda a: a[0, -1] + a[0, 1])(GRID)


@compiled((2**40,))
def object_mode(n):
    with objmode(digits="intp", data="float64[:]"):
        digits = len(format(n, ",")) * n
        data = np.linalg.inv(np.eye(2))[0]
    return digits, data


@case
def generators():
    @njit
    def powers(base):
        value, held = 1, np.ones(2)
        while value < 2**50:
            yield value, held.sum()
            value *= base

    return list(powers(1000)), njit(lambda: [value for value, _ in powers(2**20)])()


@njit
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


@njit
def is_even(n):
    return True if n == 0 else is_odd(n - 1)


@njit
def is_odd(n):
    return False if n == 0 else is_even(n - 1)


@case
def recursion():
    return fibonacci(20), is_even(101)


@compiled((0,), (1,), (2**40,))
def exceptions(n):
    try:
        caught = 1 // n
    except Exception:
        caught = -1
    if n > 1:
        raise ValueError("too large", n, str(n))
    return caught


@case
def wrong_arguments():
    first = njit("int64(UniTuple(int64, 2))")(lambda pair: pair[0])
    return outcome(first.overloads[first.signatures[0]].entry_point, (1, 2, 3)), outcome(first, (2**40, 1))


@compiled((0.75, 1 + 2j))
def mathematics(x, z):
    special = math.gamma(x), math.lgamma(x), math.erf(x), math.frexp(x), math.ldexp(x, 40), math.hypot(x, 2), x % -0.5
    return special, math.atan2(x, -1), x**x, math.log1p(x), round(x, 1), z**z, np.sqrt(z), abs(z), np.complex64(z) ** 2


@compiled((7,))
def legacy_random(seed):
    np.random.seed(seed)
    random.seed(seed)
    integers = np.random.randint(0, 2**40, 3), np.random.randint(5), np.random.permutation(5), np.random.choice(9, 2)
    counts = np.random.poisson(1e10, 2), np.random.binomial(10, 0.5, 2), np.random.multinomial(9, np.ones(3) / 3)
    return integers, counts, np.random.normal(0, 1, 2), random.random(), random.randrange(2**50), random.getrandbits(40)


@case
def random_generators():
    @njit
    def draw(generator):
        return generator.random(2), generator.integers(0, 2**40, 2), generator.normal(), generator.poisson(1e10)

    return draw(np.random.default_rng(7))


CACHED = """
from numba import njit

@njit(cache=True)
def count(text, n):
    return {text: n * n}[text[:1] + text[1:]]

@njit(cache=True)
def twice(n):
    return count("key", n) * 2
"""


@case
def caching():
    results = []
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "cached_case.py").write_text(CACHED)
        sys.path.append(folder)
        for _ in range(2):
            module = import_module("cached_case")
            results.append((module.twice(100_000), len(module.twice.stats.cache_hits), module.count("ab", 3)))
            del sys.modules["cached_case"]
        sys.path.remove(folder)
    return results


@case
def inspection():
    halve = njit("float64(float64)")(lambda x: x / 2)
    [signature] = halve.signatures
    return "double" in halve.inspect_llvm(signature), "mul" in halve.inspect_asm(signature)
