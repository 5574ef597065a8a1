"""What this build refuses. Numba imports this before all else, so it imports nothing of Numba's at the top."""

import functools
from collections.abc import Callable
from typing import NoReturn


def checked_numpy(version: tuple[int, int]) -> tuple[int, int]:
    """Lets NumPy 2.6 pass Numba's check as 2.5, since PyPI has no older one for Pyodide."""
    return (2, 5) if version == (2, 6) else version


def needs_threads(function: Callable[[], None]) -> Callable[[], NoReturn]:
    @functools.wraps(function)
    def refuse() -> NoReturn:
        from numba.core.errors import UnsupportedParforsError

        raise UnsupportedParforsError(
            "Pyodide has no threads, so parallel=True, target='parallel' and Numba's threading functions are not "
            "supported. Without parallel=True, prange runs as range."
        )

    return refuse


def needs_scipy(function: Callable[[], None]) -> Callable[[], NoReturn]:
    # Numba calls BLAS and LAPACK through pointers. If SciPy's have other types, the call traps and ends Pyodide.
    @functools.wraps(function)
    def refuse() -> NoReturn:
        raise ImportError(
            "np.dot, the @ operator and np.linalg need SciPy's BLAS and LAPACK, which Numba cannot use in Pyodide. "
            "Call them outside the compiled function, or write the loop."
        )

    return refuse
