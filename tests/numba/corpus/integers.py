"""A Python `int` has 64 bits, wherever it comes from."""

import enum
import math
import sys

import numba
import numpy as np
from numba import njit, types

from . import EDGES, case, compiled

MILLION = 1_000_000


@compiled((100_000, 100_000), (-(2**31), -1), (2**31, 2**31), (2**40, -7), (7, 0))
def arithmetic(a, b):
    return a * b, a + b, a - b, a // b, a % b, a / b, divmod(a, b), -a, abs(a), ~a, a & b, a | b, a ^ b


@compiled(*EDGES)
def round_trip(n):
    return n, float(n), n >> 3, n << 1, str(n), bool(n), min(n, 5), max(n, 5)


@compiled()
def literals_and_globals():
    one, big = 1, 100_000
    return big * big, MILLION * MILLION, one << 40, 3**30, big**3, 0xFFFFFFFF + one, -0x80000000 - one


@compiled((True, np.int8(100), np.int32(2**30), np.uint32(2**31), np.uint8(200)))
def narrow_operands(flag, byte, word, unsigned, small):
    return flag << 40, byte**8, word * 8, word + word, word * word, unsigned + unsigned, unsigned * 4, small << 30


@compiled((1e15,), (-3e9,), (2.5,))
def from_floats(x):
    return int(x), round(x), math.floor(x), math.ceil(x), math.trunc(x), np.int64(x)


@compiled((20,), (90,))
def accumulators(n):
    a, b, factorial, total = 0, 1, 1, 0
    for i in range(n):
        a, b = b, a + b
        factorial *= i + 1
        total += i**7
    return a, factorial, total


@compiled((0, 2**40, 2**38), (2**31 - 2, 2**31 + 2, 1), (2**33, -(2**33), -(2**32)), (0, 5, 0))
def ranges(start, stop, step):
    steps = range(start, stop, step)
    return [i for i in steps], len(steps), 2**39 in steps, len(range(2**40))


@compiled(("x" * 70_000, np.zeros((70_000, 1), np.int8), [1.0] * 70_000))
def lengths(text, array, items):
    last = 0
    for index, _ in enumerate(items, 2**31 - 5):
        last = index
    sizes = len(text), len(array), len(items), array.size, array.shape[0], array.nbytes, text.count("x")
    return [size * size for size in sizes], last, array.strides[0] << 33, array.ndim << 33, ord(text[0]) << 30


@compiled(([2**31 - 1, 2**31 - 1, 3],))
def builtins(items):
    return sum(items), sum([1, 2], 2**40), max(items) * 2, math.gcd(2**40, 6**20), pow(items[2], 30), sorted(items)


@compiled((2**40,))
def names_of_the_default_integer(n):
    converted = np.intp(n), np.int_(n), np.uintp(n), np.uint(n), types.intp(n), numba.int_(n), np.int32(n), np.intc(n)
    return converted, min(sys.maxsize, n), sys.maxsize, np.iinfo(np.intp).max


class Size(enum.IntEnum):
    SMALL = 100_000
    LARGE = 2**30


@compiled((Size.SMALL,), (Size.LARGE,))
def enumerations(size):
    return size * size, size.value * Size.SMALL.value


@case
def inferred_types():
    identity = njit(lambda value: value)
    values = [1, -1, 2**31, (1, 2**40), [1, 2**40], 2**64 - 1, slice(1, 2**40)]
    results = [identity(value) for value in values[:3]]
    return [str(numba.typeof(value)) for value in values], results, str(identity.signatures)


@case
def defaults_and_closures():
    scale = 3_000_000

    @njit
    def scaled(n=100_000):
        return n * scale

    return scaled(), scaled(2**33), njit("intp(intp)")(lambda n: n * n)(100_000)


@compiled((np.uint64(2**64 - 1), np.uint64(2**33 + 1)))
def unsigned(a, b):
    return a // b, a % b, a * b, a >> np.uint64(33), float(a), np.uint64(1e19)
