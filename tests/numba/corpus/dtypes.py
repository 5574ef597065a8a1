"""The default integer has 64 bits, however a dtype is spelled or inferred."""

import sys

import numpy as np
from numba import njit

from . import case, compiled


@case
def names():
    def filled(name):
        return njit(lambda n: (np.full(1, n, np.dtype(name)), np.full(1, n, name)))(10**10)

    return [filled(name) for name in ("int", "intp", "long", "<l", "uint", "P", "i")]


@compiled()
def names_in_records():
    return np.zeros(1, np.dtype("l,f8,uint")), np.zeros(1, "p,i")


@compiled((np.array([100], np.int8),), (np.array([100_000], np.int32),))
def promotion_with_the_default_integer(a):
    return np.vander(a, 7)


@compiled()
def constants_of_an_exception():
    raise ValueError(sys.maxsize)
