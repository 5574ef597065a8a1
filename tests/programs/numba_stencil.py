# A view whose strides are neither positive nor those of a dense array.
import numpy as np
from numba import njit


@njit(no_cfunc_wrapper=True)
def example(grid):
    total = 0
    for row in range(1, grid.shape[0] - 1):
        for column in range(1, grid.shape[1] - 1):
            around = grid[row - 1, column] + grid[row + 1, column] + grid[row, column - 1] + grid[row, column + 1]
            total = total * 31 + (around - 4 * grid[row, column]) // 3
    return total


arguments = ((np.arange(60) ** 3 % 101 - 50).astype(np.int16).reshape(6, 10)[::-1, 1::2],)
