# Allocates arrays, which are counted references, and calls the mathematical library.
import numpy as np
from numba import njit


@njit(no_cfunc_wrapper=True)
def example(text):
    counts = np.zeros(256)
    for byte in text:
        counts[byte] += 1
    shares = counts[counts > 0] / len(text)
    return -(shares * np.log2(shares)).sum()


arguments = (np.array(list(b"a lathe turns what it is given"), np.uint8),)
