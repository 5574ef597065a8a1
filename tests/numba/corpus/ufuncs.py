"""Python's integers choose the loop that they choose natively, though NumPy's default integer has 32 bits."""

import array
import collections
import enum

import numpy as np
from numba import guvectorize, vectorize

from . import case

N = 100_000
LOOPS = [f"{name}({name}, {name})" for name in ("uint8", "int32", "int64", "uint64", "float32", "float64")]
WORDS = np.full(3, N, np.int32)


class Size(enum.IntEnum):
    LARGE = N


def attempt(function, *arguments, **options):
    """The text of NumPy's errors depends on its version."""
    try:
        return function(*arguments, **options)
    except (OverflowError, TypeError) as error:
        return "overflow" if isinstance(error, OverflowError) else "no loop"


def product(a, b):
    return a * b


@case
def operands():
    times = vectorize(LOOPS)(product)
    scalars = [N, 2**40, 2**63, True, 0.5, Size.LARGE, np.int32(N), np.uint8(3), np.float32(2)]
    sequences = [[N], (N,), [[N], [1]], range(N, N + 2), collections.deque([N]), [np.int32(1), N], [True], [0.5], []]
    typed = [WORDS, [WORDS], [np.int32(N)], array.array("i", [N]), np.ones(1, bool), np.ones(1, np.float32)]
    return [[attempt(times, value, other) for other in (N, [N], WORDS[:1])] for value in scalars + sequences + typed]


@case
def one_and_three_operands():
    square = vectorize(["int32(int32)", "int64(int64)"])(lambda n: n * n)
    scaled = vectorize(["f8(i4, i4, f8)", "i8(i8, i8, f8)"])(lambda a, b, c: a * b * c)
    narrow = vectorize(["int32(int32, int32)"])(product)
    return square(N), square([N]), scaled(WORDS, N, 0.5), scaled(WORDS, N, np.ones(1)), attempt(narrow, N, N)


@case
def chosen_loops():
    times = vectorize(LOOPS)(product)
    mixed = vectorize(["f8(i4, i4)", "f8(i8, i8)"])(lambda a, b: np.iinfo(a).bits)
    chosen = [attempt(times, n, 3, dtype=dtype) for n in (5, 2**40) for dtype in (np.uint8, np.int32, np.float32)]
    outputs = times(N, N, np.zeros(1, np.int64)), times([N], N, out=np.zeros(1))
    named = times(WORDS, WORDS, dtype=int), times(WORDS, N, signature="ll->l"), times.reduce(WORDS, 0, "int")
    large = times(2**63, 1, dtype=np.uint64), times(2**70, 0.5)
    return chosen, outputs, named, large, times(N, N, signature=(np.int32,) * 3), mixed(1, 2, dtype=np.float64)


@case
def lazy_loops():
    times = vectorize(product)
    return times(WORDS, WORDS), times(WORDS, N), times(N, N), times([N], [N]), times(WORDS, [N])


@case
def methods():
    times = vectorize(LOOPS)(product)
    halves, items = vectorize(["i4(i4, i4)", "i8(i8, i8)"])(lambda a, b: a * b // N), WORDS.copy()
    halves.at(items, [0], N)
    reductions = times.reduce([N, N]), times.reduce(array=[N, N]), times.reduce(WORDS), times.accumulate((N, N))
    return reductions, times.reduceat([N] * 3, [0, 2]), times.outer([N], [N]), times.outer(WORDS, N), items


@case
def reductions_that_numpy_widens_by_name():
    @vectorize(LOOPS)
    def multiply(a, b):
        return a * b

    arrays = WORDS, np.full(5, 200, np.uint8), np.ones(2, bool), np.ones(2, np.float32)
    widened = [(multiply.reduce(a), multiply.accumulate(a, 0, None), multiply.reduceat(a, [0], 0)) for a in arrays]
    return widened, multiply.reduce(WORDS, 0, np.int32), multiply.reduce(WORDS, out=np.zeros((), np.int32))


@case
def generalized():
    def total(items, scale, out):
        out[0] = items.sum() * scale

    def pair(a, b, out):
        out[0] = a * b

    typed = guvectorize(["void(i4[:], i4, i4[:])", "void(i8[:], i8, i8[:])"], "(n),()->()")(total)
    times = guvectorize(["void(i4, i4, i4[:])", "void(i8, i8, i8[:])"], "(),()->()")(pair)
    lazy = guvectorize("(),()->()")(pair)
    lazily = lazy(WORDS, WORDS, WORDS.copy()), lazy(N, N, np.zeros(1, np.int64))
    return typed([2**30] * 4, 1), typed(WORDS, N), times(N, N), times.reduce([N, N]), times.outer([N], [N]), lazily
