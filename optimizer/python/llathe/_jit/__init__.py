"""The linker that loads code into Pyodide. It is written in TypeScript, in `web/pyodide/js/jit`."""

import functools
import weakref
from collections.abc import Callable
from typing import Any

from .._core import IS_PYODIDE
from .._errors import LlatheError

Mappings = Callable[[str], int | None]
"""Gives the address that the user has set for a name."""


def require_pyodide() -> None:
    """Raises an error on a machine whose own code llathe does not generate."""
    if not IS_PYODIDE:
        raise LlatheError(
            "llathe generates WebAssembly and no native code, so its execution engine runs only inside Pyodide; "
            "here, use `emit_object` or `llathe.compile`"
        )


@functools.cache
def _process() -> Any:
    import pyodide_js

    from .._core import script

    return script.exports().Process.new(pyodide_js._module)


class Linker:
    """The code of one execution engine, until this is closed or collected. What it refuses is a `LlatheError`."""

    def __init__(self) -> None:
        require_pyodide()
        from .._core import script

        self._linker = script.exports().Linker.new(_process())
        self.close = weakref.finalize(self, self._linker.close)
        self.close.atexit = False

    def add(self, data: bytes) -> int:
        """Reads an object or a side module, and gives its number."""
        from pyodide.ffi import to_js

        return int(self._call("add", to_js(data)))

    def remove(self, number: int) -> None:
        self._call("remove", number)

    def finalize(self, mappings: Mappings) -> None:
        self._call("finalize", mappings)

    def linked_address(self, name: str) -> int | None:
        """The address of a definition that is linked already."""
        address: int | None = self._call("linkedAddress", name)
        return address

    def address(self, name: str, mappings: Mappings) -> int | None:
        """The address of a definition, which is linked for that with all that it needs."""
        address: int | None = self._call("address", name, mappings)
        return address

    def run_constructors(self) -> None:
        self._call("runConstructors")

    def run_destructors(self) -> None:
        self._call("runDestructors")

    def _call(self, method: str, *arguments: object) -> Any:
        from pyodide.ffi import JsException

        try:
            return getattr(self._linker, method)(*arguments)
        except JsException as error:
            if error.name != "Refusal":
                raise
            raise LlatheError(error.message, "input") from None
