# Numba vectorizes this for SSE.
import numpy as np
from numba import njit


@njit(fastmath=True, no_cfunc_wrapper=True)
def example(left, right):
    total = 0.0
    for index in range(len(left)):
        total += left[index] * right[index]
    return total


arguments = (np.arange(37.0) / 4 - 3, (np.arange(37) % 7).astype(np.float32))
