# The sum of the primes below a limit. The array comes from Numba's runtime, which llathe's C library has.
import numpy as np
from numba import njit


@njit(no_cfunc_wrapper=True)
def example(limit):
    is_prime = np.ones(limit, np.bool_)
    total = 0
    for number in range(2, limit):
        if is_prime[number]:
            total += number
            is_prime[number * number :: number] = False
    return total


arguments = (1_000_000,)
