"""Makes NumPy choose the loop of a ufunc of Numba's that it chooses on a 64-bit machine.

Wherever NumPy would give an operand its default integer, which here has 32 bits, it gets the operand as `int64` instead.
"""

import functools
import inspect
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from . import integers

Options = dict[str, Any]
Adapter = Callable[[np.ufunc, tuple[Any, ...], Options], tuple[Any, ...]]

# A Python scalar is weak if an operand that is not one has its rank or a higher one.
_SCALAR_RANKS = {int: 1, float: 2, complex: 2}
_KIND_RANKS = {"b": 0, "i": 1, "u": 1, "f": 2, "c": 2}
_HIGHEST_RANK = 3


def with_wide_integers(cls: type) -> type:
    adapters: dict[str, Adapter] = {
        "__call__": _call,
        "outer": lambda ufunc, arguments, options: tuple(map(_widened, arguments)),
        "at": lambda ufunc, arguments, options: (*arguments[:2], *map(_widened, arguments[2:])),
        "reduce": functools.partial(_reduction, dtype_at=2),
        "accumulate": functools.partial(_reduction, dtype_at=2),
        "reduceat": functools.partial(_reduction, dtype_at=3),
    }
    for name, adapt in adapters.items():
        setattr(cls, name, _adapted(inspect.getattr_static(cls, name), adapt))
    return cls


def _adapted(method: Any, adapt: Adapter) -> Callable[..., Any]:
    """`method` is a function, a method of C's, or a property that gives one."""

    @functools.wraps(method)
    def call(self: Any, /, *arguments: Any, **options: Any) -> Any:
        for name in options.keys() & {"dtype", "signature"}:
            options[name] = (_dtype if name == "dtype" else _signature)(options[name])
        arguments = adapt(self.ufunc, arguments, options)
        return method.__get__(self)(*arguments, **options)

    return call


def _dtype(description: Any) -> Any:
    return integers.dtype(description) if description is int or isinstance(description, str) else description


def _signature(description: Any) -> Any:
    if isinstance(description, str):
        return re.sub(r"\w", lambda code: integers.dtype(code[0]).char, description)
    return tuple(map(_dtype, description)) if isinstance(description, tuple) else description


def _call(ufunc: np.ufunc, arguments: tuple[Any, ...], options: Options) -> tuple[Any, ...]:
    given, outputs = arguments[: ufunc.nin], arguments[ufunc.nin :]
    inputs = [value if type(value) is int else _widened(value) for value in given]
    if int not in map(type, given) or _scalars_are_weak(inputs):
        return (*inputs, *outputs)

    inputs = [_widened(value) if type(value) is int else value for value in inputs]
    signature = options.get("signature") or (None,) * ufunc.nin + (options.get("dtype"),) * ufunc.nout
    is_free = all(dtype is None for dtype in signature)
    if ufunc.nin == 1 or (is_free and all(abs(value) <= integers.MAXSIZE for value in given if type(value) is int)):
        return (*inputs, *outputs)

    # An `int` has to fit the loop, where an `int64` would wrap and a `uint64` would choose another.
    dtypes = [np.asarray(np.int64() if type(old) is int else new).dtype for old, new in zip(given, inputs, strict=True)]
    loop = ufunc.resolve_dtypes((*dtypes, *[None] * ufunc.nout), signature=signature, casting="unsafe")
    operands = zip(given, inputs, loop, strict=False)
    return (*(np.asarray(old, dtype) if type(old) is int else new for old, new, dtype in operands), *outputs)


def _scalars_are_weak(inputs: list[Any]) -> bool:
    highest = max(_SCALAR_RANKS.get(type(value), 0) for value in inputs)
    others = (value for value in inputs if type(value) not in _SCALAR_RANKS)
    return any(_KIND_RANKS.get(_kind(value), _HIGHEST_RANK) >= highest for value in others)


def _reduction(ufunc: np.ufunc, arguments: tuple[Any, ...], options: Options, dtype_at: int) -> tuple[Any, ...]:
    if arguments:
        array = _widened(arguments[0])
        arguments = (array, *arguments[1:])
        if len(arguments) > dtype_at:
            arguments = (*arguments[:dtype_at], _dtype(arguments[dtype_at]), *arguments[dtype_at + 1 :])
    elif "array" in options:
        array = options["array"] = _widened(options["array"])
    else:
        return arguments

    # NumPy sums and multiplies small integers as default ones, and knows those two ufuncs only by their names.
    chosen = (*arguments[dtype_at : dtype_at + 2], options.get("dtype"), options.get("out"))
    if ufunc.__name__ in ("add", "multiply") and all(value is None or value is ... for value in chosen):
        dtype = {"b": np.int64, "i": np.int64, "u": np.uint64}.get(_kind(array))
        if len(arguments) > dtype_at:
            return (*arguments[:dtype_at], dtype, *arguments[dtype_at + 1 :])
        options["dtype"] = dtype
    return arguments


def _kind(value: Any) -> str:
    """An object that takes ufuncs over may be costly or impossible to convert, so it is only asked."""
    array = value if hasattr(value, "__array_ufunc__") else np.asarray(value)
    return getattr(getattr(array, "dtype", None), "kind", "O")


def _widened(value: Any) -> Any:
    """If NumPy would infer an integer dtype from Python's own integers, the value with the dtype that it has natively."""
    if hasattr(value, "__array_ufunc__") or not (isinstance(value, int) or _is_nested(value)):
        return value
    array = np.asarray(value)
    if array.dtype.kind not in "iu" or not _has_python_integer(value):
        return value
    return (array.astype(np.int64) if array.dtype == np.int32 else array)[()]


def _is_nested(value: Any) -> bool:
    """Whether NumPy looks at each item. A buffer has a type of its own."""
    return isinstance(value, Sequence) and not isinstance(value, str) and not hasattr(value, "__buffer__")


def _has_python_integer(value: Any) -> bool:
    work = [value]
    while work:
        item = work.pop()
        if isinstance(item, int) and not isinstance(item, bool):
            return True
        if _is_nested(item):
            work.extend(item)
    return False
