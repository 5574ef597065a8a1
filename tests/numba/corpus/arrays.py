"""Default dtypes have 64 bits, and an index or size is never cut to 32."""

import numpy as np

from . import compiled

WORDS = np.array([2**31 - 1, 2**31 - 1, 7, -3], np.int32)
GRID = np.arange(24, dtype=np.float64).reshape(2, 3, 4)
HUGE = 2**32


@compiled((3,))
def default_dtypes(n):
    made = np.arange(n), np.array([1, n]), np.full(n, 5), np.asarray(n), np.array([i * HUGE for i in range(n)])
    named = np.zeros(n, np.intp), np.ones(n, np.int_), np.zeros(n, "int"), np.ones(n, np.uint), np.zeros(n, "intp")
    return made, named, np.arange(np.int8(n)), np.arange(HUGE, HUGE + n), np.zeros(n, np.int32)


@compiled((WORDS,), (WORDS.astype(np.uint8),), (WORDS > 0,))
def reductions(a):
    return a.sum(), a.prod(), a.cumsum(), a.cumprod(), a.reshape(2, 2).sum(axis=0), a.mean(), a.argmax() * HUGE


@compiled((WORDS,))
def indices_as_results(a):
    small = np.array([1, 3, 1])
    found = np.argsort(a), np.nonzero(a)[0], np.where(a > 7)[0], np.flatnonzero(a), np.argwhere(a)
    counted = (
        np.searchsorted(np.sort(a), a),
        np.bincount(small),
        np.histogram(small, 2)[0],
        np.digitize(small, small[:2]),
    )
    return found, counted, np.count_nonzero(a), np.triu_indices(2), np.unique(a)


@compiled((WORDS, 4))
def ufuncs(a, n):
    scaled = np.ldexp(np.ones(2), np.arange(2) + n)
    return a * n, a + a, a << n, a // n, np.abs(a), np.maximum(a, HUGE), a / n, np.power(a, 2), scaled, np.gcd(a, n)


@compiled((1, 3, 1), (0, HUGE, 1), (HUGE + 1, HUGE + 3, 1), (-HUGE, 2, 1), (0, 4, HUGE + 1), (HUGE, -HUGE, -HUGE))
def slices(start, stop, step):
    items = [1, 2, 3, 4]
    return np.arange(4)[start:stop:step], items[start:stop:step], "abcd"[start:stop:step]


@compiled((slice(None),), (slice(HUGE + 1, None),), (slice(None, None, -HUGE - 1),), (slice(-HUGE, 2),))
def slices_as_arguments(part):
    return np.arange(4)[part], part.start, part.stop, part.indices(2 * HUGE)


@compiled((np.arange(2.0),), (np.arange(3.0),))
def slice_assignment(b):
    a = np.zeros((2, 5))
    a[0, 1:3] = b
    a[1, ::2] = 7
    a[:, 4] = a[:, 1]
    return a


@compiled((1,), (-1,), (HUGE + 1,), (-HUGE + 1,), boundscheck=True)
def checked_indices(index):
    return np.arange(4)[index]


@compiled((1,), (HUGE + 1,), (-HUGE,))
def other_indices(index):
    return "abc"[index], (1, 2, 3)[index], np.take(np.arange(3), index)


@compiled((2**50 + 2,), (2**62,), (-1,), (2,))
def allocations(n):
    return np.zeros(n)


@compiled((2**50 + 2,))
def list_allocations(n):
    return len([0] * n)


@compiled((GRID, (4, 6)), (GRID, (-1, 2)), (GRID, (HUGE + 4, 6)))
def reshaping(a, shape):
    return a.reshape(shape), a.T.copy(), a[:, ::-1, 1::2], a.ravel()[::5], a.transpose(1, 0, 2).strides


@compiled((GRID,), (GRID[::-1, :, ::2],), (np.asfortranarray(GRID),))
def layouts(a):
    total = 0.0
    for index, value in np.ndenumerate(a):
        total += value * index[1]
    return total, a.shape, a.strides, a[1][np.array([2, 0])], np.concatenate((a, a), axis=1).sum(axis=2), a


@compiled((np.ones(1),))
def long_views(a):
    view = np.broadcast_to(a, (HUGE, 3))
    return view.size, view.shape, view[HUGE - 1, 2], view[HUGE - 2 :].copy()


@compiled((np.array([(1, 2.5, "ab"), (3, 4.5, "c")], [("n", "i1"), ("x", "f8"), ("name", "U3")]),))
def records(a):
    a = a.copy()
    a[0].x += a[1].n
    return a, a["x"].sum(), a[1].name


@compiled((b"abc", bytearray(b"de"), memoryview(b"fgh")))
def buffers(data, mutable, view):
    return len(data) * HUGE, data[1], mutable[-1], view[2], view.shape, np.frombuffer(mutable, np.uint8)


@compiled((np.array(["2020-02-29", "1969-12-31"], "M8[D]"), np.timedelta64(HUGE, "s")))
def dates(days, span):
    return days + span, days[0] - days[1], span * 3, span // 7, span / span


@compiled((np.linspace(-2, 2, 37),), (np.linspace(-2, 2, 37).astype(np.float32),))
def floating_point(x):
    return np.exp(x) + np.sin(x) * np.tanh(x), np.sort(-x), np.median(x), x.std(), np.round(x, 1), np.convolve(x, x[:3])
