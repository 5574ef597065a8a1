"""Functions that have to give in Pyodide what they give under native Numba."""

from numba import njit

EDGES = [(value,) for value in (0, -1, 2**31 - 1, 2**31, -(2**31), -(2**31) - 1, 2**32, 2**40 + 7, 2**63 - 1)]


def case(function):
    """Marks a function that compiles and calls something itself."""
    function.is_case = True
    return function


def compiled(*calls, **options):
    """Makes a case that calls the function under `njit` with each tuple of arguments, or once without any."""

    def decorate(function):
        return case(
            lambda: [outcome(jitted, *call) for jitted in [njit(**options)(function)] for call in calls or [()]]
        )

    return decorate


def outcome(function, *arguments):
    """An exception is a result too, but not the failure to compile: that would be equal and prove nothing."""
    try:
        return function(*arguments)
    except (ArithmeticError, LookupError, MemoryError, RuntimeError, ValueError) as error:
        return f"{type(error).__name__}: {error}"
