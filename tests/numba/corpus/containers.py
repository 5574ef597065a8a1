"""Lists, dicts, sets and classes, whose storage and destructors go through C."""

import numpy as np
from numba import float64, int64, njit, typed, types
from numba.experimental import jitclass, structref

from . import case, compiled, outcome

HUGE = 2**32


@compiled((5,))
def typed_lists(n):
    items = typed.List([i * HUGE for i in range(n)])
    items.insert(1, -1)
    items.extend(items[::2])
    del items[1 :: HUGE + 1]
    items.sort()
    return items, len(items) * HUGE, items.pop(), items.index(HUGE), items[-HUGE:HUGE]


@case
def typed_lists_from_python():
    items = typed.List([1, 2**40, 3])
    items.append(4)
    return items, outcome(items.__getitem__, HUGE + 1), outcome(items.pop, -HUGE), str(items._list_type)


@case
def containers_too_large():
    lists = outcome(lambda: typed.List.empty_list(int64, 2**50 + 2))
    return lists, outcome(lambda: typed.Dict.empty(int64, int64, n_keys=2**50 + 2))


@compiled((300,))
def nested(n):
    table = {}
    for i in range(n):
        table[(i % 7, str(i % 3))] = typed.List([np.arange(i % 4)])
    return len(table), table[(6, "2")], [key for key in table][:3]


@case
def typed_sets():
    @njit
    def fill(numbers):
        for i in range(50):
            numbers.add(i % 20 * (HUGE - 1))
        numbers.discard(0)
        return len(numbers), HUGE - 1 in numbers, [number for number in numbers]

    return fill(typed.Set.empty(int64))


@compiled((100,))
def sets_are_freed(n):
    total = 0
    for i in range(n):
        words = set([str(i), str(i) + "a", str(i)])
        total += len(words) + len(set([i, i + 1]).copy())
    return total


@compiled(([3, 1, 2], [2.5, 3.5]))
def reflected_lists(numbers, floats):
    numbers.append(HUGE)
    return numbers, [np.full(2, x) for x in floats], numbers[::-1], numbers.index(2)


@case
def classes():
    @jitclass([("values", float64[:]), ("count", int64)])
    class Window:
        def __init__(self, size):
            self.values = np.zeros(size)
            self.count = HUGE

        def push(self, value):
            self.values[self.count % len(self.values)] = value
            self.count += 1

        @property
        def mean(self):
            return self.values.mean()

    window = Window(3)
    window.push(6.0)
    return window.mean, window.count, window.values, njit(lambda n: Window(n).count)(2)


@structref.register
class PairType(types.StructRef):
    pass


class Pair(structref.StructRefProxy):
    pass


structref.define_proxy(Pair, PairType, ["name", "data"])


@compiled((3,))
def structures(n):
    pair = Pair("p" * n, np.arange(n))
    return pair.name, pair.data


@compiled(("Grüße, 世界 and more", HUGE + 1))
def strings(text, n):
    found = text.find("界"), text.find("e", -n, n), text.rfind("e"), text.count("e", 0, n)
    return found, text.upper(), text.split(" ", n), text.replace("e", "é", n), text.center(24, "*"), f"{n}!"
