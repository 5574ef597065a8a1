"""Numeric loops, timed in the interpreter and under `njit`."""

import json
import time

import numpy as np


def escape_times(size):
    total = 0
    for row in range(size):
        for column in range(size):
            x = y = 0.0
            count = 0
            while count < 100 and x * x + y * y < 4:
                x, y = x * x - y * y + 3 * column / size - 2, 2 * x * y + 3 * row / size - 1.5
                count += 1
            total += count
    return total


def collatz(limit):
    steps = 0
    for n in range(1, limit):
        while n != 1:
            n = 3 * n + 1 if n % 2 else n // 2
            steps += 1
    return steps


def matrix_product(a):
    n = len(a)
    product = np.zeros((n, n))
    for i in range(n):
        for k in range(n):
            for j in range(n):
                product[i, j] += a[i, k] * a[k, j]
    return product.sum()


KERNELS = [(escape_times, 300), (collatz, 30_000), (matrix_product, np.arange(10_000.0).reshape(100, 100))]


def timed(function, *arguments):
    start = time.perf_counter()
    result = function(*arguments)
    return time.perf_counter() - start, result


def run():
    seconds, numba = timed(__import__, "numba")
    rows = {"import numba": {"first call (s)": round(seconds, 2)}}
    # Numba loads most of itself when it first compiles.
    rows["lambda: 0"] = {"first call (s)": round(timed(numba.njit(lambda: 0))[0], 2)}
    for kernel, argument in KERNELS:
        compiled = numba.njit(kernel)
        first, _ = timed(compiled, argument)
        slow, expected = min(timed(kernel, argument) for _ in range(3))
        fast, result = min(timed(compiled, argument) for _ in range(10))
        assert result == expected, (kernel, result, expected)
        rows[kernel.__name__] = {
            "first call (s)": round(first, 2),
            "Python (ms)": round(slow * 1000),
            "njit (ms)": round(fast * 1000, 2),
            "ratio": round(slow / fast),
        }
    return json.dumps(rows)
