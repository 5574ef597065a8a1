# Numba counts a reference each time an array gets another name or an iterator. Most of the counting cancels out.
from numba import njit


@njit("float64(float64[::1])")
def example(values):
    total = 0.0
    for value in values:
        total += value
    return total
