"""The symbols of the process, which every execution engine can use."""

import ctypes
import functools
import operator
import os
import sys

from .._errors import LlatheError

_added: dict[str, int] = {}
_libraries: list[ctypes.CDLL] = []


def add_symbol(name: str, address: int) -> None:
    """Has `name` stand for `address` in code that is linked from now on, even if the process has such a symbol."""
    _added[name] = _as_address(address)


def address_of_symbol(name: str) -> int | None:
    """The address that `add_symbol` has set, or else that in the process or a loaded library, or else `None`."""
    if name in _added:
        return _added[name]
    for library in (_process(), *_libraries):
        try:
            return ctypes.cast(library[name], ctypes.c_void_p).value
        except AttributeError:
            continue
    return None


def load_library_permanently(filename: str | os.PathLike[str]) -> None:
    """Loads a shared library, whose symbols become those of the process. In Pyodide that is a side module."""
    try:
        _libraries.append(ctypes.CDLL(os.fspath(filename), ctypes.RTLD_GLOBAL))
    except OSError as error:
        raise LlatheError(str(error), "input") from None


def _as_address(address: int | ctypes.c_void_p | None) -> int:
    """An address in any of the forms that `ctypes` gives one in, as an unsigned number."""
    if not isinstance(address, ctypes.c_void_p):
        address = ctypes.c_void_p(None if address is None else operator.index(address))
    return address.value or 0


@functools.cache
def _process() -> ctypes.CDLL:
    return ctypes.pythonapi if sys.platform == "win32" else ctypes.CDLL(None)
