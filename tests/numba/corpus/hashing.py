"""Equal keys are found, and numbers have the hashes that they have natively."""

import numpy as np
from numba import njit, typed, types

from . import EDGES, case, compiled


@compiled(*EDGES, (2**61 - 1,), (-(2**63),), (np.uint64(2**64 - 1),), (True,))
def integers(n):
    return hash(n)


@compiled((0.5,), (-1e300,), (2.0**40,), (float("inf"),), (np.float32(0.1),), (1.5 + 2j,), ((1, 2.5, (2**40, -1)),))
def floats_and_tuples(value):
    return hash(value)


@case
def strings_agree_with_the_interpreter():
    built = njit(lambda text: hash((text + "!")[:-1]))
    given = njit(lambda text: hash(text))
    texts = ["", "a", "seven b", "more than sixteen bytes", "é", "€uro", "😀 face"]
    return [(built(text) == hash(text), given(text) == hash(text)) for text in texts]


@case
def strings_built_at_run_time():
    @njit
    def look_up(table, parts):
        return table[parts[0] + parts[1]], "ab" in table, "a€"[:1] + "b" in table, "AB".lower() in table, "b" in table

    key = "ab"
    hash(key)
    table = typed.Dict.empty(types.unicode_type, types.int64)
    table[key] = 7
    return look_up(table, ("a", "b"))


@compiled(("the cat and the hat and the bat",))
def word_counts(text):
    counts = {}
    for word in text.split():
        counts[word] = counts[word] + 1 if word in counts else 1
    return counts, len(set(text.split())), sorted(set(text.split()))


@compiled((1,), (2**31 - 1,), (2**32,), (2**32 - 1,), (-(2**45),))
def order_of_a_set(step):
    numbers = set([i * step for i in range(40)])
    numbers.discard(step * 3)
    return list(numbers), numbers.pop(), list(set([0.5, 1e20, -3.25])), list(set([(1, step), (step, 1), (0, 0)]))


@compiled((2**32 - 1,), (2**32,), (2**61 - 1,), (-1,))
def keys_that_differ_in_their_high_bits(step):
    table = {}
    for i in range(200):
        table[i * step] = i
    del table[step]
    return len(table), table[2 * step], step in table, max(table.values()), table.popitem()


@compiled(({1, 2**40, -5},))
def reflected_sets(numbers):
    numbers.add(2**50)
    return numbers, 2**40 in numbers, 0 in numbers


@compiled((np.array(["ab", "c"]), np.array([b"ab", b"c"])))
def character_arrays(texts, data):
    table = {"ab": 1}
    return table[str(texts[0])], hash(texts[0]) == hash("ab"), hash(data[0]) == hash(data[0]), data[1] == b"c"
